package world

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/model"
	"paddock/simcore/internal/sensor"
)

const (
	// maxStride (m) is the farthest that any point of a body moves between two tests
	// for contact. It is less than the width of the smallest body, so nothing tunnels.
	maxStride = 0.0175
	// contactHalvings find the point of contact to within 20 micrometres.
	contactHalvings = 10
)

// moveRobots takes all robots through one tick. Those with no goal to follow and no other
// body near affect nobody else, so they move side by side; the rest then move in order of id.
// Each is filed for the next index while it is at hand.
func (w *World) moveRobots() {
	w.pool.each((*worker).moveIfAlone, len(w.robots) >= parallelRobots)
	for i, r := range w.robots {
		next := upcoming(w.robots, i+turnsAhead) // further ahead, since a turn here is short
		prefetch(&next.solid)
		prefetch(&next.Pose)
		if r.waits {
			w.followGoal(r)
			w.moveRobot(r, &w.prober)
		}
		r.solid.place(r.Pose)
		w.index.file(&r.solid)
	}
}

// moveIfAlone leaves the robot's solid where it was, since other threads are reading it.
func (k *worker) moveIfAlone(r *Robot) {
	w := k.world
	k.bodies = &w.index
	r.wasInContact, r.Contact = r.Contact, false
	if r.Wanders {
		w.wander(r, &k.prober)
	}
	r.advanceSensors()
	r.waits = r.Goal != nil || w.setup.Patrol || !k.isAlone(r)
	if !r.waits {
		k.bodies = nil
		w.moveRobot(r, &k.prober)
	}
}

// solitude is a time in which no body can reach a robot, unless one is put down.
type solitude struct {
	until    int64 // step
	arrivals int
}

// isAlone reports whether no body can come near a robot in this tick. It looks some ticks
// ahead, which spares most robots most look-ups.
func (k *worker) isAlone(r *Robot) bool {
	const ticksAhead = 8
	w, x := k.world, &k.world.index
	if w.steps <= r.alone.until && r.alone.arrivals == x.arrivals {
		return true
	}
	radius := r.solid.reach + geom.Mul(2, x.drift())
	bodies := k.near(r.solid.at, radius+geom.Mul(2*ticksAhead, x.stride), &r.solid)
	if len(bodies) == 0 {
		r.alone = solitude{w.steps + ticksAhead, x.arrivals}
	}
	return !slices.ContainsFunc(bodies, func(s *solid) bool { return s.within(r.solid.at, radius) })
}

func (w *World) moveRobot(r *Robot, p *prober) {
	for len(r.Delayed) > 0 && r.Delayed[0].Step < w.steps {
		r.obey(r.Delayed[0].Command)
		r.Delayed = slices.Delete(r.Delayed, 0, 1)
	}
	var target sensor.Twist
	if r.CommandLeft > 0 {
		target = r.Command
		if !r.kit.holds {
			r.CommandLeft--
		}
	}
	before, grip := r.Wheels, 1-r.Faults.Slip
	after := r.kit.accelerate(before, target)

	// Velocity changes evenly through the tick, so the mean gives the distance.
	rolled := sum(before, after).Scale(dt / 2)
	if rolled != (sensor.Twist{}) {
		share, obstacle := p.travel(r, rolled.Scale(grip))
		if share < 1 {
			rolled, after = rolled.Scale(share), sensor.Twist{}
			w.touch(r, obstacle)
			if obstacle.robot != nil {
				w.touch(obstacle.robot, &r.solid) // which may drive on, or a robot could pin another for ever
			}
		}
		r.Odom = sensor.Advance(r.Odom, sensor.Drift(rolled, &r.kit.model.Odometry, w.random(r, keyDrift)))
	}
	r.Wheels, r.change = after, sum(after, before.Scale(-1)).Scale(grip/dt)
}

func (r *Robot) obey(command sensor.Twist) { r.Command, r.CommandLeft = command, r.kit.timeout }

func (w *World) touch(r *Robot, obstacle *solid) {
	if !r.Contact && !r.wasInContact {
		r.Collisions++
		w.collisions.Add(1)
	}
	r.Contact, r.contactStep, r.obstacle = true, w.steps, obstacle
}

// travel moves a robot along an arc until it meets something. It returns the share of
// the arc that it covered, and what was in the way.
func (p *prober) travel(r *Robot, arc sensor.Twist) (share float64, obstacle *solid) {
	stride := arc.Planar().Len()
	if len(r.solid.corners) > 0 {
		stride += geom.Mul(math.Abs(arc.Angular), r.kit.reach)
	}
	start := r.Pose
	try := func(to float64) bool {
		pose := sensor.Advance(start, arc.Scale(to))
		hit, blocked := p.obstacleAt(&r.solid, pose, r.kit.plan)
		if blocked {
			obstacle = cmp.Or(hit, mapSolid)
			return false
		}
		if drops := r.kit.drops; drops != nil && drops.Between(start.Position(), pose.Position(), r.kit.width) {
			obstacle = edgeSolid
			return false
		}
		r.Pose, share = pose, to
		return true
	}
	strides := math.Floor(stride/maxStride) + 1
	for done := 1.0; done <= strides; done++ {
		if try(done / strides) {
			continue
		}
		// A robot that keeps pushing is as near as it gets already.
		for halvings, gap := 0, 1/strides; halvings < contactHalvings && !r.wasInContact; halvings++ {
			gap = geom.Mul(gap, 0.5)
			try(share + gap)
		}
		break
	}
	return share, obstacle
}

// accelerate returns the wheels' velocity after one tick of heading for target.
func (k *kit) accelerate(now, target sensor.Twist) sensor.Twist {
	drive := &k.model.Drive
	gain, turnGain := geom.Mul(drive.MaxAcceleration, dt), geom.Mul(drive.MaxTurnAcceleration, dt)
	var next sensor.Twist
	if drive.Kind == model.Omni {
		planar := shorten(target.Planar(), drive.MaxSpeed)
		if gap := planar.Sub(now.Planar()); gap.Len() > gain {
			planar = now.Planar().Add(shorten(gap, gain))
		}
		next.Linear, next.Lateral = planar.X, planar.Y
	} else {
		next.Linear = approach(now.Linear, clamp(target.Linear, drive.MaxSpeed), gain)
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

func sum(a, b sensor.Twist) sensor.Twist {
	return sensor.Twist{Linear: a.Linear + b.Linear, Lateral: a.Lateral + b.Lateral, Angular: a.Angular + b.Angular}
}
