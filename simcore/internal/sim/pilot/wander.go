package pilot

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

const (
	// decisionTicks is the time between a wanderer's decisions.
	decisionTicks = 10
	// backingTicks is how long it reverses after a contact.
	backingTicks = 50
	// lookAhead (m) is how far it looks for room, beyond its own body.
	lookAhead = 0.6
	// sideLook (rad) is how far to each side.
	sideLook = 0.7
	// Within nearGoal (m) it turns before it drives, or it would circle the goal.
	nearGoal = 0.25
)

// Wanderer roams, and turns away from what is ahead. It heads straight for a goal, and plans no path.
type Wanderer struct{}

// Due implements [Pilot].
func (Wanderer) Due(m *Memory, turn int64) bool {
	m.Backing = max(m.Backing-1, 0)
	if m.Yield > 0 {
		m.Yield--
		return false
	}
	return turn%decisionTicks == 0
}

// Steer implements [Pilot].
func (Wanderer) Steer(m *Memory, s *Situation) (command geom.Twist) {
	drive := &s.Model.Drive
	left, ahead, right := lookAround(s)
	// A random bias lasts two seconds or so, so that paths curve instead of shaking.
	bias := geom.Mul(2, s.Key.With(rng.Pilot).With(uint64(s.Turn)>>8).Uniform()) - 1
	if ahead > 0.1 && !s.InContact {
		m.Turn = 0
	} else if m.Turn == 0 {
		m.Turn = math.Copysign(1, left-right+geom.Mul(0.05, bias))
	}

	switch {
	case s.InContact && m.Backing > 0:
		m.Backing = 0
		command.Linear = geom.Mul(0.2, drive.MaxSpeed)
	case s.InContact || m.Turn != 0 && drive.Kind == model.Ackermann:
		m.Backing = backingTicks
		fallthrough
	case m.Backing > 0:
		command = geom.Twist{Linear: geom.Mul(-0.3, drive.MaxSpeed), Angular: geom.Mul(m.Turn, 0.8)}
	case m.Turn != 0:
		command.Angular = geom.Mul(m.Turn, min(drive.MaxTurnRate, 1.5))
	default:
		command.Linear = geom.Mul(min(drive.MaxSpeed, 1), min(0.2+geom.Mul(1.5, min(ahead, left+0.2, right+0.2)), 0.8))
		command.Angular = geom.Mul(2.5, left-right) + geom.Mul(0.25, bias)
		if s.HasGoal {
			command = steerToGoal(s, command.Linear, left-right)
		}
	}
	return command
}

var sideSin, sideCos = geom.SinCos(sideLook)

// lookAround returns the room for the body at three points in front of it, up to 0.5 m.
func lookAround(s *Situation) (left, ahead, right float64) {
	const enough = 0.5
	forward := geom.Vec2{X: s.Radius + lookAhead - 0.3}.Rotate(geom.SinCos(s.Pose.Theta))
	probes := [3]geom.Vec2{forward.Rotate(sideSin, sideCos), forward, forward.Rotate(-sideSin, sideCos)}
	for i := range probes {
		probes[i] = probes[i].Add(s.Pose.Position())
		s.Plan.PrefetchClearance(probes[i])
	}
	// The probes are less than their angle's arc apart.
	room := s.Bodies.Distances(probes[1], geom.Mul(sideLook, forward.Len())+s.Radius+enough, probes)
	for i, probe := range probes {
		room[i] = min(room[i]-s.Radius, s.Plan.RoughClearance(probe, s.Radius+enough-0.099)+0.1-s.Radius, enough) // Clearance errs low by about 0.1 m
	}
	return room[0], room[1], room[2]
}

// steerToGoal heads for the goal at up to a speed, while obstacles push to one side.
func steerToGoal(s *Situation, speed, push float64) geom.Twist {
	offset := s.Goal.Pose.Position().Sub(s.Pose.Position())
	if offset.Len() < s.Goal.Within {
		return turnToGoal(s)
	}
	bearing := geom.WrapAngle(geom.Atan2(offset.Y, offset.X) - s.Pose.Theta)
	speed = min(speed, offset.Len())
	if math.Abs(bearing) > 1 {
		speed = min(speed, 0.15)
	}
	if offset.Len() < nearGoal && math.Abs(bearing) > 0.3 && s.Model.Drive.Kind != model.Ackermann {
		speed = 0
	}
	return geom.Twist{Linear: speed, Angular: turnRate(bearing) + geom.Mul(4, push)}
}

// turnToGoal turns on the spot, if the goal has a heading.
func turnToGoal(s *Situation) geom.Twist {
	turn := geom.WrapAngle(s.Goal.Pose.Theta - s.Pose.Theta)
	if s.Goal.HeadingWithin == 0 || math.Abs(turn) < s.Goal.HeadingWithin {
		return geom.Twist{}
	}
	return geom.Twist{Angular: turnRate(turn)}
}

// turnRate (rad/s) takes out an error in heading.
func turnRate(angle float64) float64 { return max(-1, min(geom.Mul(2, angle), 1)) }
