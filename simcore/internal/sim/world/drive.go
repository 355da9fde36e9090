package world

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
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

// strides are the moves of a batch of robots in one tick, if nothing is in their way. Each that moves has two arcs: the true one, and its odometry's.
type strides struct {
	// after is the wheels' velocity at the end of the tick, rolled what they cover, and arc what that covers of the map.
	after, rolled, arc [batchSize]geom.Twist
	driven, counted    bulk.Arcs
	// next are the robots that follow. Asking for their memory bit by bit, amid arithmetic, hides the wait for it.
	next []*Robot
}

func (s *strides) prefetchNext() {
	if len(s.next) > 0 {
		s.next[0].prefetchState()
		s.next = s.next[1:]
	}
}

// drive takes robots through one tick. If there are several, none of them may be near another.
func (w *World) drive(batch []*Robot, s *strides, p *collisionQuery) {
	for i, r := range batch {
		s.after[i] = r.compiled.accelerate(r.Wheels, w.takeCommand(r))
		// Velocity changes evenly through the tick, so the mean gives the distance.
		s.rolled[i] = sum(r.Wheels, s.after[i]).Scale(dt / 2)
	}
	arcs := 0
	for i, r := range batch {
		if rolled := s.rolled[i]; rolled != (geom.Twist{}) {
			s.arc[i] = r.seenFromAbove(rolled.Scale(1 - r.Faults.Slip))
			s.driven.SetArc(arcs, r.Pose.Theta, s.arc[i])
			s.counted.SetArc(arcs, r.Odom.Theta, rolled)
			s.counted.SetDrift(arcs, sensor.DriftOf(&r.compiled.model.Odometry), r.key, w.tick-r.Episode.Since)
			arcs++
		}
	}
	s.driven.Trace(arcs)
	s.counted.TraceCounted(arcs)
	arcs = 0
	for i, r := range batch {
		s.prefetchNext()
		after, rolled := s.after[i], s.rolled[i]
		if rolled != (geom.Twist{}) {
			if share, obstacle := p.travel(r, s.arc[i], s.driven.Advance(r.Pose, arcs)); share == 1 {
				r.Odom = s.counted.Advance(r.Odom, arcs)
			} else {
				rolled, after = rolled.Scale(share), geom.Twist{}
				w.touch(r, obstacle)
				if obstacle.robot != nil {
					w.touch(obstacle.robot, &r.collider) // which may drive on, or a robot could pin another for ever
				}
				r.Odom = geom.Advance(r.Odom, w.counted(r, rolled))
			}
			arcs++
		}
		if r.uneven {
			p.followGround(r, rolled != (geom.Twist{}))
		}
		r.Wheels, r.change = after, sum(after, r.Wheels.Scale(-1)).Scale((1-r.Faults.Slip)/dt)
		if r.compiled.battery != nil {
			w.runBattery(r)
		}
	}
}

// takeCommand returns the velocity that a robot heads for in this tick.
func (w *World) takeCommand(r *Robot) geom.Twist {
	for len(r.Delayed) > 0 && r.Delayed[0].Step < w.steps {
		r.obey(r.Delayed[0].Command)
		r.Delayed = slices.Delete(r.Delayed, 0, 1)
	}
	if r.CommandLeft <= 0 {
		return geom.Twist{}
	}
	if !r.compiled.neverTimesOut {
		r.CommandLeft--
	}
	if r.Drained >= 1 {
		return geom.Twist{}
	}
	return r.Command
}

// counted returns what a robot's encoders make of a travel in this tick.
func (w *World) counted(r *Robot, rolled geom.Twist) geom.Twist {
	return sensor.DriftOf(&r.compiled.model.Odometry).Count(rolled, w.random(r, rng.OdometryDrift))
}

func (r *Robot) obey(command geom.Twist) { r.Command, r.CommandLeft = command, r.compiled.timeout }

func (w *World) touch(r *Robot, obstacle *collider) {
	if !r.Contact && !r.wasInContact {
		r.Collisions++
		w.collisions.Add(1)
	}
	r.Contact, r.contactStep, r.obstacle = true, w.steps, obstacle
}

// travel moves a robot along an arc towards its end until it meets something. It returns the share of
// the arc that it covered, and what was in the way.
func (p *collisionQuery) travel(r *Robot, arc geom.Twist, end geom.Pose) (share float64, obstacle *collider) {
	swing := 0.0
	if len(r.collider.corners) > 0 {
		swing = geom.Mul(math.Abs(arc.Angular), r.compiled.boundingRadius)
	}
	// This bound on the sweep needs no square root.
	if math.Abs(arc.Linear)+math.Abs(arc.Lateral)+swing < maxSubstep-1e-9 && p.bodies == nil && !r.unsampled && r.collider.free.holds(end.Position(), r.collider.boundingRadius) {
		r.Pose = end
		return 1, nil
	}
	start := r.Pose
	try := func(to float64) bool {
		pose := end
		if to != 1 {
			pose = geom.Advance(start, arc.Scale(to))
		}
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
	substeps := math.Floor((arc.Planar().Len()+swing)/maxSubstep) + 1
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
