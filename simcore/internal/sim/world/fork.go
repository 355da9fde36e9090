package world

import "paddock/simcore/internal/sim/sensor"

// Fork returns a world of the same site and setup, with no robots. It shares the compiled models, and
// has no threads or scratch space of its own, so only a [Runner] can step it. Any goroutine may call it.
func (w *World) Fork() *World {
	fork := &World{
		setup: w.setup, site: w.site, setupCatalogue: w.setupCatalogue,
		byID: map[int32]*Robot{}, byName: map[string]*Robot{}, thingsByName: map[string]*Thing{},
	}
	fork.broadphase.offset, fork.bodies, fork.pool.world = w.Map().Offset, &fork.broadphase, fork
	fork.catalogue.Store(w.setupCatalogue)
	_ = fork.addLifts() // New has accepted the same ones
	fork.resetThings()
	return fork
}

// Runner is one thread's scratch space for any number of forks, which keeps it in that processor's cache.
type Runner struct{ workers [1]*worker }

// NewRunner returns one that belongs to one goroutine at a time.
func NewRunner() *Runner { return &Runner{[1]*worker{newWorker(nil)}} }

// Step advances a fork by one tick.
func (run *Runner) Step(w *World) {
	run.workers[0].world, w.pool.workers = w, run.workers[:]
	w.Step()
}

// Read appends to b a SensorPacket of what those sensors of a robot measure now, whether or not they are due.
func (run *Runner) Read(b []byte, w *World, r *Robot, sensors sensor.Set) []byte {
	if len(w.broadphase.recent) > 0 {
		w.rebuildBroadphase() // scans read only the sorted grids
	}
	run.workers[0].world = w
	return run.workers[0].appendPacket(b, r, sensors)
}
