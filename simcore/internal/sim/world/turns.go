package world

import (
	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
)

// moveRobots takes all robots through one tick. Those with no other body near affect nobody
// else, so they move in parallel. The rest then move in order of id, as do those that a patrol must
// see to. Each is added to the next broadphase while it is in the cache.
func (w *World) moveRobots() {
	w.pool.each((*worker).moveThoseAlone, len(w.robots) >= parallelRobots)
	strides := &w.pool.workers[0].strides
	for i, r := range w.robots {
		w.robots[min(i+16, len(w.robots)-1)].prefetchPlace()
		if next := w.robots[min(i+6, len(w.robots)-1)]; next.serial {
			next.prefetch()
		}
		if r.serial {
			w.followGoal(r, &w.collisionQuery)
			w.drive(w.robots[i:i+1], strides, &w.collisionQuery)
		}
		r.collider.place(r.Pose)
		if r.uneven {
			r.collider.ground = r.ground.Z
		}
		if r.burden != nil {
			r.moveLoad()
		}
		w.broadphase.add(&r.collider)
	}
}

// moveThoseAlone leaves the robots' colliders where they were, since other threads are reading them.
func (k *worker) moveThoseAlone(batch []*Robot) {
	w, alone := k.world, make([]*Robot, 0, batchSize)
	k.bodies = &w.broadphase
	for i, r := range batch {
		upcoming(batch, i, batchSize).prefetchOwn()
		if goal := batch[min(i+3, len(batch)-1)].Goal; goal != nil { // Beyond the batch, another thread may be changing it.
			cache.Prefetch(goal)
		}
		r.wasInContact, r.Contact, r.Packet = r.Contact, false, nil
		if r.pilot != nil && r.navigator == nil {
			k.steer(r)
		}
		w.advanceSensors(r)
		if r.serial = w.needsPatrol(r) || !w.isAlone(r); !r.serial {
			w.followGoal(r, &k.collisionQuery)
			alone = append(alone, r)
		} else if r.Listen != 0 {
			k.unread = append(k.unread, r)
		}
	}
	k.bodies, k.strides.next = nil, batch[len(batch):min(2*len(batch), cap(batch))]
	w.drive(alone, &k.strides, &k.collisionQuery)
	for len(k.strides.next) > 0 {
		k.strides.prefetchNext()
	}
	k.readEarly(alone)
}

// isolation is a time in which no body can reach a robot, unless one is inserted.
type isolation struct {
	until    int64 // step
	arrivals int
}

// isAlone reports whether no body can come near a robot in this tick. It notes for how many more
// that will hold, which spares most robots most look-ups.
func (w *World) isAlone(r *Robot) bool {
	const mostTicks, rounding = 24, 0.01 // m
	x := &w.broadphase
	if w.steps <= r.isolation.until && r.isolation.arrivals == x.arrivals {
		return true
	}
	needed, closing := geom.Mul(2, x.drift()), geom.Mul(2, x.maxTravel)+1e-9
	spare := x.gapRound(&r.collider, needed+geom.Mul(mostTicks, closing)+rounding) - needed
	if spare > rounding {
		r.isolation = isolation{w.steps + int64((spare-rounding)/closing), x.arrivals}
	}
	return spare > 0
}
