package world

import (
	"sync"
	"sync/atomic"

	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/sensor"
)

const (
	// parallelRays and parallelRobots are the work in a tick below which waking other
	// threads costs more than it saves.
	parallelRays   = 8000
	parallelRobots = 250
	// batchSize is how many robots go through each loop of a job together. They stay in the first cache.
	batchSize = min(bulk.MaxArcs, bulk.MaxIMUs)
	// spinLimit is how often, for each robot, a thread looks for what it waits for before it
	// sleeps. That outlasts the parts of a tick which run on one thread, and waking takes longer.
	spinLimit = 400
)

// worker is one thread's scratch space for moving robots and taking readings.
type worker struct {
	world *World
	collisionQuery
	strides strides
	// unread are the robots whose readings must wait until all have moved.
	unread    []*Robot
	caster    sensor.Caster
	cylinders []raycast.Cylinder
	spans     []raycast.Span
	corners   []geom.Vec2
	packets   []byte // of this tick, end to end
	// subject is the robot that is being sensed or steered, and so does not see itself.
	subject    *Robot
	body       sensor.Body
	situation  pilot.Situation
	view       pilot.View
	sightings  []sighting
	neighbours []pilot.Neighbour
	field      protectiveField

	// Each worker has a share of the robots, which therefore stay in its processor's cache. One that
	// has finished its own helps with the others'.
	_       [64]byte
	next    atomic.Int64 // the first of the share that nobody has taken
	end     int
	invited atomic.Bool // to the present job; the goroutine that clears it must call done
	_       [64]byte
}

func newWorker(w *World) *worker {
	k := &worker{world: w}
	k.caster.Bodies, k.body.Datum, k.field.worker = k, w.setup.Datum, k
	return k
}

// job is work on a batch of robots. Those that follow it in memory are most likely next.
type job func(k *worker, batch []*Robot)

// pool spreads the work of a tick over threads.
type pool struct {
	world   *World
	workers []*worker // the first belongs to the world's own goroutine
	wake    []chan struct{}
	sharing []*worker // those that take part in the present job
	job     job
	robots  []*Robot // those that the job is for
	unread  []*Robot // those of all workers
	tour    tour
	running atomic.Int32
	busy    sync.WaitGroup
	alive   sync.WaitGroup
	rays    float64 // cast in a tick, as a running mean
}

func (p *pool) start(w *World, threads int) {
	p.world = w
	for range threads {
		p.workers = append(p.workers, newWorker(w))
	}
	for i := 1; i < threads; i++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		p.alive.Go(func() {
			for range wake {
				for invited := &p.workers[i].invited; invited.Swap(false); {
					p.work(i)
					looks := spinLimit * len(w.robots)
					p.done()
					for looks > 0 && !invited.Load() {
						looks--
					}
				}
			}
		})
	}
}

func (p *pool) stop() {
	for _, wake := range p.wake {
		close(wake)
	}
	p.alive.Wait()
}

// each runs job once for every robot, in no fixed order, on all threads if that is worth it.
func (p *pool) each(job job, worthIt bool) { p.eachOf(p.world.robots, job, worthIt) }

// eachOf is each for some of the robots.
func (p *pool) eachOf(robots []*Robot, job job, worthIt bool) {
	threads := min(len(p.workers), len(robots))
	if !worthIt || threads < 2 {
		p.workers[0].run(job, robots, 0, len(robots))
		return
	}
	p.job, p.robots, p.sharing = job, robots, p.workers[:threads]
	for i, k := range p.sharing {
		k.next.Store(int64(i * len(robots) / threads))
		k.end = (i + 1) * len(robots) / threads
	}
	p.running.Add(int32(threads - 1))
	p.busy.Add(threads - 1)
	for i, k := range p.sharing[1:] {
		k.invited.Store(true)
		select {
		case p.wake[i] <- struct{}{}:
		default: // it has yet to wake from last time
		}
	}
	p.work(0)
	// A thread that has not begun may be queued behind hundreds of sockets, so it is not waited for.
	for _, k := range p.sharing[1:] {
		if k.invited.Swap(false) {
			p.done()
		}
	}
	for range spinLimit * len(robots) {
		if p.running.Load() == 0 {
			break
		}
	}
	p.busy.Wait()
}

func (p *pool) done() {
	p.busy.Done()
	p.running.Add(-1)
}

// work takes robots a few at a time, so that all threads end together.
func (p *pool) work(self int) {
	robots, me := p.robots, p.workers[self]
	chunk := min(len(robots)/(32*len(p.sharing))+1, batchSize)
	for i := range p.sharing {
		owner := p.sharing[(self+i)%len(p.sharing)]
		for to := int(owner.next.Add(int64(chunk))); to-chunk < owner.end; to = int(owner.next.Add(int64(chunk))) {
			me.run(p.job, robots, to-chunk, min(to, owner.end))
		}
	}
}

func (k *worker) run(job job, robots []*Robot, from, to int) {
	for ; from < to; from += batchSize {
		job(k, robots[from:min(from+batchSize, to):len(robots)])
	}
}

// upcoming returns the robot that comes a few turns after one of a batch, or else the last of all.
func upcoming(batch []*Robot, i, turns int) *Robot {
	return batch[:cap(batch)][min(i+turns, cap(batch)-1)]
}

// sense takes the readings of some robots, and ends the tick's packets.
func (p *pool) sense(robots []*Robot) {
	p.eachOf(robots, (*worker).readAll, p.rays >= parallelRays)
	totals := &p.world.totals
	before := totals.Rays
	for _, k := range p.workers {
		totals.Scans += k.caster.Scans
		totals.Rays += k.caster.Rays
		totals.Bytes += int64(len(k.packets))
		k.caster.Scans, k.caster.Rays, k.packets = 0, 0, k.packets[:0]
	}
	p.rays += (float64(totals.Rays-before) - p.rays) / 10
}

// takeUnread returns the robots that the workers have left unread in this tick.
func (p *pool) takeUnread() []*Robot {
	p.unread = p.unread[:0]
	for _, k := range p.workers {
		p.unread, k.unread = append(p.unread, k.unread...), k.unread[:0]
	}
	return p.tour.through(p.unread)
}
