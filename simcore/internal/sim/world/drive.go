package world

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/sensor"
)

const (
	// maxSubstep (m) is the farthest that any point of a body moves between two tests
	// for contact. It is less than the width of the smallest body, so nothing tunnels.
	maxSubstep = 0.0175
	// contactHalvings find the point of contact to within 20 micrometres.
	contactHalvings = 10
)

// moveRobots takes all robots through one tick. Those with no other body near affect nobody
// else, so they move in parallel. The rest then move in order of id, as do those that a patrol must
// see to. Each is added to the next broadphase while it is in the cache.
func (w *World) moveRobots() {
	w.pool.each((*worker).moveIfAlone, len(w.robots) >= parallelRobots)
	for i, r := range w.robots {
		next := upcoming(w.robots, i+prefetchDistance) // further ahead, since a turn here is short
		prefetch(&next.collider)
		prefetch(&next.Pose)
		if r.serial {
			w.followGoal(r, &w.collisionQuery)
			w.moveRobot(r, &w.collisionQuery)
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

// moveIfAlone leaves the robot's collider where it was, since other threads are reading it.
func (k *worker) moveIfAlone(r *Robot) {
	w := k.world
	k.bodies = &w.broadphase
	r.wasInContact, r.Contact = r.Contact, false
	if r.pilot != nil && r.navigator == nil {
		k.steer(r)
	}
	w.advanceSensors(r)
	r.serial = w.needsPatrol(r) || !k.isAlone(r)
	if !r.serial {
		w.followGoal(r, &k.collisionQuery)
		k.bodies = nil
		w.moveRobot(r, &k.collisionQuery)
	}
}

// isolation is a time in which no body can reach a robot, unless one is inserted.
type isolation struct {
	until    int64 // step
	arrivals int
}

// isAlone reports whether no body can come near a robot in this tick. It looks some ticks
// ahead, which spares most robots most look-ups.
func (k *worker) isAlone(r *Robot) bool {
	const ticksAhead = 8
	w, x := k.world, &k.world.broadphase
	if w.steps <= r.isolation.until && r.isolation.arrivals == x.arrivals {
		return true
	}
	radius := r.collider.boundingRadius + geom.Mul(2, x.drift())
	bodies := k.near(r.collider.at, radius+geom.Mul(2*ticksAhead, x.maxTravel), &r.collider)
	if len(bodies) == 0 {
		r.isolation = isolation{w.steps + ticksAhead, x.arrivals}
	}
	return !slices.ContainsFunc(bodies, func(s *collider) bool { return s.within(r.collider.at, radius) })
}

func (w *World) moveRobot(r *Robot, p *collisionQuery) {
	for len(r.Delayed) > 0 && r.Delayed[0].Step < w.steps {
		r.obey(r.Delayed[0].Command)
		r.Delayed = slices.Delete(r.Delayed, 0, 1)
	}
	var target geom.Twist
	if r.CommandLeft > 0 {
		target = r.Command
		if !r.compiled.neverTimesOut {
			r.CommandLeft--
		}
	}
	if r.Drained >= 1 {
		target = geom.Twist{}
	}
	before, grip := r.Wheels, 1-r.Faults.Slip
	after := r.compiled.accelerate(before, target)

	// Velocity changes evenly through the tick, so the mean gives the distance.
	rolled := sum(before, after).Scale(dt / 2)
	if rolled != (geom.Twist{}) {
		share, obstacle := p.travel(r, r.seenFromAbove(rolled.Scale(grip)))
		if share < 1 {
			rolled, after = rolled.Scale(share), geom.Twist{}
			w.touch(r, obstacle)
			if obstacle.robot != nil {
				w.touch(obstacle.robot, &r.collider) // which may drive on, or a robot could pin another for ever
			}
		}
		r.Odom = geom.Advance(r.Odom, sensor.Drift(rolled, &r.compiled.model.Odometry, w.random(r, rng.OdometryDrift)))
	}
	if r.uneven {
		p.followGround(r, rolled != (geom.Twist{}))
	}
	r.Wheels, r.change = after, sum(after, before.Scale(-1)).Scale(grip/dt)
	if r.compiled.battery != nil {
		w.runBattery(r)
	}
}

func (r *Robot) obey(command geom.Twist) { r.Command, r.CommandLeft = command, r.compiled.timeout }

func (w *World) touch(r *Robot, obstacle *collider) {
	if !r.Contact && !r.wasInContact {
		r.Collisions++
		w.collisions.Add(1)
	}
	r.Contact, r.contactStep, r.obstacle = true, w.steps, obstacle
}

// travel moves a robot along an arc until it meets something. It returns the share of
// the arc that it covered, and what was in the way.
func (p *collisionQuery) travel(r *Robot, arc geom.Twist) (share float64, obstacle *collider) {
	sweep := arc.Planar().Len()
	if len(r.collider.corners) > 0 {
		sweep += geom.Mul(math.Abs(arc.Angular), r.compiled.boundingRadius)
	}
	start := r.Pose
	try := func(to float64) bool {
		pose := geom.Advance(start, arc.Scale(to))
		if hit := p.obstacleAt(&r.collider, pose, r.plan); hit != nil {
			obstacle = hit
			return false
		}
		if r.unsampled && !r.plan.Supports(pose.Position()) {
			obstacle = edgeCollider
			return false
		}
		r.Pose, share = pose, to
		return true
	}
	substeps := math.Floor(sweep/maxSubstep) + 1
	for done := 1.0; done <= substeps; done++ {
		if try(done / substeps) {
			continue
		}
		// A robot that keeps pushing is as near as it gets already.
		for halvings, gap := 0, 1/substeps; halvings < contactHalvings && !r.wasInContact; halvings++ {
			gap = geom.Mul(gap, 0.5)
			try(share + gap)
		}
		break
	}
	return share, obstacle
}

// accelerate returns the velocity of a robot's origin after one tick of heading for target, which is for its drive's centre.
func (k *compiledModel) accelerate(now, target geom.Twist) geom.Twist {
	centre := k.model.Drive.Centre
	if centre == (geom.Vec2{}) {
		return k.accelerateCentre(now, target)
	}
	return velocityAt(centre.Scale(-1), k.accelerateCentre(velocityAt(centre, now), target))
}

// velocityAt returns the velocity of a point of the body that lies at offset from the one that has t.
func velocityAt(offset geom.Vec2, t geom.Twist) geom.Twist {
	return geom.Twist{Linear: t.Linear - geom.Mul(t.Angular, offset.Y), Lateral: t.Lateral + geom.Mul(t.Angular, offset.X), Angular: t.Angular}
}

func (k *compiledModel) accelerateCentre(now, target geom.Twist) geom.Twist {
	drive := &k.model.Drive
	gain, turnGain := geom.Mul(drive.MaxAcceleration, dt), geom.Mul(drive.MaxTurnAcceleration, dt)
	var next geom.Twist
	if drive.Kind == model.Omni {
		planar := shorten(target.Planar(), drive.MaxSpeed)
		planar.X = max(planar.X, -k.reverseSpeed)
		gap := planar.Sub(now.Planar())
		if gap.Dot(now.Planar()) < 0 {
			gain = k.braking
		}
		if gap.Len() > gain {
			planar = now.Planar().Add(shorten(gap, gain))
		}
		next.Linear, next.Lateral = planar.X, planar.Y
	} else {
		speed := max(clamp(target.Linear, drive.MaxSpeed), 0-k.reverseSpeed)
		if geom.Mul(speed-now.Linear, now.Linear) < 0 {
			gain = k.braking
		}
		next.Linear = approach(now.Linear, speed, gain)
	}
	if drive.Kind != model.Ackermann {
		next.Angular = approach(now.Angular, clamp(target.Angular, drive.MaxTurnRate), turnGain)
		return next
	}

	// A car steers by curvature, which it keeps while it brakes.
	curvature := 0.0
	if target.Linear != 0 {
		curvature = target.Angular / target.Linear
	} else if now.Linear != 0 {
		curvature = now.Angular / now.Linear
	}
	turnRate := clamp(geom.Mul(clamp(curvature, k.maxCurvature), next.Linear), drive.MaxTurnRate)
	next.Angular = clamp(approach(now.Angular, turnRate, turnGain), geom.Mul(k.maxCurvature, math.Abs(next.Linear)))
	return next
}

func approach(now, target, step float64) float64 {
	switch {
	case target > now+step:
		return now + step
	case target < now-step:
		return now - step
	}
	return target
}

func clamp(value, limit float64) float64 { return approach(0, value, limit) }

func shorten(v geom.Vec2, limit float64) geom.Vec2 {
	if length := v.Len(); length > limit {
		return v.Scale(limit / length)
	}
	return v
}

func sum(a, b geom.Twist) geom.Twist {
	return geom.Twist{Linear: a.Linear + b.Linear, Lateral: a.Lateral + b.Lateral, Angular: a.Angular + b.Angular}
}
