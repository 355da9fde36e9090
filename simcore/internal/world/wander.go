package world

import (
	"math"

	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/model"
	"paddock/simcore/internal/sensor"
)

const (
	// pilotPeriod is the ticks between a wandering robot's decisions.
	pilotPeriod = ticksPerSecond / 10
	// backingTicks is how long it reverses after a contact.
	backingTicks = ticksPerSecond / 2
	// lookAhead (m) is how far it looks for room, beyond its own body.
	lookAhead = 0.6
	// sideLook (rad) is how far to each side.
	sideLook = 0.7
)

// pilot is the memory of a robot that drives itself. It steers by the true geometry,
// not by its scans, so that poses do not depend on whether anyone listens.
type pilot struct {
	// Turn is the side, 1 or -1, that it is turning to until the way is free.
	Turn    float64 `json:"turn,omitempty"`
	Backing int     `json:"backing,omitempty"` // ticks
	// Yield is the ticks for which someone else's command overrules it.
	Yield int `json:"yield,omitempty"`
}

func (w *World) wander(r *Robot, probe *prober) {
	p := &r.Pilot
	p.Backing = max(p.Backing-1, 0)
	if p.Yield > 0 {
		p.Yield--
		return
	}
	if (w.tick+int64(r.ID))%int64(pilotPeriod) != 0 {
		return
	}
	drive := &r.kit.model.Drive
	left, ahead, right := probe.lookAround(r)
	// A whim lasts two seconds or so, so that paths curve instead of shaking.
	whim := geom.Mul(2, r.key.With(keyPilot).With(uint64(w.tick+int64(r.ID))>>8).Uniform()) - 1
	if ahead > 0.1 && !r.wasInContact {
		p.Turn = 0
	} else if p.Turn == 0 {
		p.Turn = math.Copysign(1, left-right+geom.Mul(0.05, whim))
	}

	var command sensor.Twist
	switch {
	case r.wasInContact && p.Backing > 0:
		p.Backing = 0
		command.Linear = geom.Mul(0.2, drive.MaxSpeed)
	case r.wasInContact || p.Turn != 0 && drive.Kind == model.Ackermann:
		p.Backing = backingTicks
		fallthrough
	case p.Backing > 0:
		command = sensor.Twist{Linear: geom.Mul(-0.3, drive.MaxSpeed), Angular: geom.Mul(p.Turn, 0.8)}
	case p.Turn != 0:
		command.Angular = geom.Mul(p.Turn, min(drive.MaxTurnRate, 1.5))
	default:
		command.Linear = geom.Mul(min(drive.MaxSpeed, 1), min(0.2+geom.Mul(1.5, min(ahead, left+0.2, right+0.2)), 0.8))
		command.Angular = geom.Mul(2.5, left-right) + geom.Mul(0.25, whim)
		if r.Goal != nil {
			command = steerToGoal(r, command, left-right)
		}
	}
	r.obey(command)
}

// lookAround returns the room for the body at three points in front of it, up to 0.5 m.
func (p *prober) lookAround(r *Robot) (left, ahead, right float64) {
	const enough = 0.5
	reach := r.kit.reach
	sideSin, sideCos := geom.SinCos(sideLook)
	forward := geom.Vec2{X: reach + lookAhead - 0.3}.Rotate(geom.SinCos(r.Pose.Theta))
	probes := [3]geom.Vec2{forward.Rotate(sideSin, sideCos), forward, forward.Rotate(-sideSin, sideCos)}
	var room [3]float64
	for i := range probes {
		probes[i] = probes[i].Add(r.solid.at)
		room[i] = min(r.kit.plan.Clearance(probes[i])+0.1-reach, enough) // Clearance errs low by about that much
	}
	for _, body := range p.near(r.solid.at.Add(forward), forward.Len()+reach+enough, &r.solid) {
		for i, probe := range probes {
			if gap := body.distance(probe) - reach; gap < room[i] {
				room[i] = gap
			}
		}
	}
	return room[0], room[1], room[2]
}

// steerToGoal heads straight for the goal, while obstacles push to one side. It plans no path.
func steerToGoal(r *Robot, cruise sensor.Twist, push float64) sensor.Twist {
	offset := r.Goal.Pose.Position().Sub(r.Pose.Position())
	if offset.Len() < stopWithin(r.Goal) {
		return turnToGoal(r)
	}
	bearing := geom.WrapAngle(geom.Atan2(offset.Y, offset.X) - r.Pose.Theta)
	speed := min(cruise.Linear, offset.Len())
	if math.Abs(bearing) > 1 {
		speed = min(speed, 0.15)
	}
	if offset.Len() < DefaultTolerance/2 && math.Abs(bearing) > 0.3 && r.kit.model.Drive.Kind != model.Ackermann {
		speed = 0 // or it would circle a goal this near
	}
	return sensor.Twist{Linear: speed, Angular: clamp(geom.Mul(2, bearing), 1) + geom.Mul(4, push)}
}

// stopWithin is the distance from a goal, in metres, at which the pilot stops.
func stopWithin(goal *Goal) float64 {
	if goal.Farthest > 0 && goal.Farthest <= 1 { // it must come nearer than it began
		return geom.Mul(goal.Tolerance.Radius(), goal.Farthest/3)
	}
	return geom.Mul(goal.Tolerance.Radius(), 0.5)
}

// turnToGoal turns on the spot, if the goal has a heading.
func turnToGoal(r *Robot) sensor.Twist {
	turn := geom.WrapAngle(r.Goal.Pose.Theta - r.Pose.Theta)
	if r.Goal.Tolerance.Heading == 0 || math.Abs(turn) < r.Goal.Tolerance.Heading/10 {
		return sensor.Twist{}
	}
	return sensor.Twist{Angular: clamp(geom.Mul(2, turn), 1)}
}
