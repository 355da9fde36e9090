package world

import "paddock/simcore/internal/sim/sensor"

// Fork returns a world of the same site and setup, with no robots. It shares the compiled models, and
// has no threads or scratch space of its own, so only a [Runner] can step it. Any goroutine may call it.
func (w *World) Fork() *World {
	fork := &World{
		setup: w.setup, site: w.site, setupCatalogue: w.setupCatalogue, docks: w.docks,
		byID: map[int32]*Robot{}, byName: map[string]*Robot{}, thingsByName: map[string]*Thing{},
	}
	fork.broadphase.offset, fork.bodies, fork.pool.world = w.Map().Offset, &fork.broadphase, fork
	fork.navigation.lanes, fork.navigation.fixtures = w.navigation.lanes, map[float64]fixtures{}
	fork.catalogue.Store(w.setupCatalogue)
	_ = fork.addLifts() // New has accepted the same ones
	fork.resetThings()
	return fork
}

// Runner is one thread's scratch space for any number of forks, which keeps it in that processor's cache.
type Runner struct{ workers [1]*worker }

// NewRunner returns one for the forks of a world. It belongs to one goroutine at a time.
func NewRunner(base *World) *Runner { return &Runner{[1]*worker{newWorker(base)}} }

// Step advances a fork by one tick.
func (run *Runner) Step(w *World) {
	run.workers[0].world, w.pool.workers = w, run.workers[:]
	w.Step()
}

// Read appends to b a SensorPacket of what those sensors of a robot measure now, whether or not they are due.
// A lidar that sweeps takes its whole scan at once.
func (run *Runner) Read(b []byte, w *World, r *Robot, sensors sensor.Set) []byte {
	return run.observe(w, r).appendPacket(b, sensors)
}

// Sweep turns those lidars of a robot through the tick that has just passed. It must follow every Step.
func (run *Runner) Sweep(w *World, r *Robot, lidars sensor.Set) {
	k := run.observe(w, r)
	k.body.Sweeps = r.sweeps
	r.compiled.sensors.Sweep(&r.Schedule, ^lidars, w.steps, &k.body, &k.caster)
}

// ReadSweep is Read for a lidar that has fired in the tick of the latest Sweep.
func (run *Runner) ReadSweep(b []byte, w *World, r *Robot, lidar sensor.Set) []byte {
	k := run.observe(w, r)
	k.body.Sweeps = r.sweeps
	return k.appendPacket(b, lidar)
}

// Expose fills a shot with what one of a robot's cameras has before it now.
func (run *Runner) Expose(shot *sensor.Shot, w *World, r *Robot, camera *sensor.Camera) {
	k := run.observe(w, r)
	r.compiled.sensors.Expose(shot, camera, &k.body, w.tick-r.Episode.Since, k)
}

func (run *Runner) observe(w *World, r *Robot) *worker {
	if len(w.broadphase.recent) > 0 || w.sortedRevision != w.revision {
		w.rebuildBroadphase() // scans read only the sorted grids
	}
	k := run.workers[0]
	k.world = w
	k.observe(r).WithOrientation = true
	return k
}
