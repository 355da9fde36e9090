package pilot

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
)

const (
	// comfort is the share of its brakes that a guided vehicle plans with. Below a half, two that meet head on both stop in time.
	comfort = 0.4
	// closingRate (1/s) limits the speed to that many times what is left to go, so that it does not overshoot between two decisions.
	closingRate = 6
	// It stops fieldGap (m) short of what is in its way, or fieldAngle (rad) when it turns.
	fieldGap, fieldAngle = 0.2, 0.05
)

// stoppingSpeed returns the speed from which a comfortable share of a deceleration stops within a distance. It serves angles too.
func stoppingSpeed(distance, deceleration float64) float64 {
	distance = max(distance, 0)
	return min(math.Sqrt(geom.Mul(geom.Mul(2*comfort, deceleration), distance)), geom.Mul(closingRate, distance))
}

func (f *follower) brakingDistance(speed float64) float64 {
	return geom.Mul(speed, speed/geom.Mul(2*comfort, f.drive.Deceleration())+2*guidedPeriod)
}

// piece returns the one that leads to point i of the track.
func (f *follower) piece(i int) geom.Segment {
	if i == 0 {
		return geom.Segment{A: f.Behind.At, B: f.Track[0].At}
	}
	return geom.Segment{A: f.Track[i-1].At, B: f.Track[i].At}
}

func (f *follower) halts(i int) bool { return f.Track[i].Halt || i == len(f.Track)-1 }

func (f *follower) along(i int) geom.Vec2 {
	sin, cos := geom.SinCos(f.Track[i].Direction)
	return geom.Vec2{X: cos, Y: sin}
}

// across returns the direction in which a vehicle passes point i.
func (f *follower) across(i int) geom.Vec2 {
	sum := f.along(i).Add(f.along(i + 1))
	return sum.Scale(1 / max(sum.Len(), 1e-9))
}

// left returns how much of piece i lies before a pose.
func (f *follower) left(i int, pose geom.Pose) float64 {
	return f.Track[i].At.Sub(pose.Position()).Dot(f.along(i))
}

func (f *follower) passed(i int, pose geom.Pose) bool {
	return !f.halts(i) && pose.Position().Sub(f.Track[i].At).Dot(f.across(i)) >= 0
}

func (f *follower) baseEndsWithin(distance float64) bool {
	distance -= min(f.left(0, f.pose), f.Track[0].Length)
	for i := 1; i < len(f.Track) && distance >= 0; i++ {
		distance -= f.Track[i].Length
	}
	return distance >= 0
}

// aim returns, in the frame of a pose on piece i, the point of the track to head for. Past a halt that goes straight on.
func (f *follower) aim(i int, pose geom.Pose) geom.Vec2 {
	beyond := order.LookAhead(f.drive, f.speed) - max(f.left(i, pose), 0)
	for beyond > 0 && !f.halts(i) {
		i++
		beyond -= f.Track[i].Length
	}
	return f.Track[i].At.Add(f.along(i).Scale(beyond)).Sub(pose.Position()).Rotate(geom.SinCos(-pose.Theta))
}

// course returns the motion for each metre that takes a pose on piece i along the track, by pure pursuit.
func (f *follower) course(i int, pose geom.Pose) geom.Twist {
	w, aim := &f.Track[i], f.aim(i, pose)
	distance := max(aim.Len(), 1e-9)
	if f.drive.Kind == model.Omni {
		turn := geom.WrapAngle(w.Heading-pose.Theta) / order.LookAhead(f.drive, f.speed)
		return geom.Twist{Linear: aim.X / distance, Lateral: aim.Y / distance, Angular: turn}
	}
	curvature := geom.Mul(2, aim.Y) / geom.Mul(distance, distance)
	if f.isCar {
		tightest := 1 / order.TurningRadius(f.drive)
		curvature = min(max(curvature, -tightest), tightest)
	}
	if w.Reverses() {
		return geom.Twist{Linear: -1, Angular: -curvature}
	}
	return geom.Twist{Linear: 1, Angular: curvature}
}

// allowedSpeed returns the most from which the vehicle keeps all limits ahead, and how far it is to the next halt, if that is near.
func (f *follower) allowedSpeed() (speed, toStop float64) {
	speed, distance := f.Track[0].Speed, max(f.left(0, f.pose), 0)
	deceleration := f.drive.Deceleration()
	// A limit must hold by the next decision, and a car is on the next piece early when it cuts a corner.
	lead := geom.Mul(2*guidedPeriod, f.speed) + geom.Mul(0.3, order.TurningRadius(f.drive))
	for i, reach := 0, f.brakingDistance(speed)+1; distance <= reach; i++ {
		if f.halts(i) {
			return min(speed, stoppingSpeed(distance, deceleration)), distance
		}
		passing, room := f.Track[i].Passing, max(distance-lead, 0)
		speed = min(speed, math.Sqrt(geom.Mul(passing, passing)+geom.Mul(geom.Mul(2*comfort, deceleration), room)))
		distance += f.Track[i+1].Length
	}
	return speed, math.Inf(1)
}

// meets returns what the body would overlap with its control point at a pose.
func (f *follower) meets(pose geom.Pose) Wait {
	at := pose.Apply(f.drive.Centre.Scale(-1))
	pose.X, pose.Y = at.X, at.Y
	return f.s.Field.Meets(pose)
}

// guard is the protective field. It tries the body along the course that it would take, and lowers the speed for what that meets.
func (f *follower) guard(speed, toStop float64) float64 {
	const mostTries = 200
	step := min(0.1, geom.Mul(f.s.Radius, 0.5))
	reach := min(f.brakingDistance(speed)+fieldGap+step, toStop)
	if step = max(step, reach/mostTries); !f.s.Field.Look(reach + geom.Mul(2, f.drive.Centre.Len())) {
		return speed
	}
	for i, pose, free := 0, f.pose, 0.0; free < reach; free += step {
		pose = geom.Advance(pose, f.course(i, pose).Scale(min(step, reach-free)))
		if obstacle := f.meets(pose); obstacle.Kind != "" {
			return f.yieldTo(obstacle, min(speed, stoppingSpeed(free-fieldGap-1e-9, f.drive.Deceleration())))
		}
		for f.passed(i, pose) {
			i++
		}
	}
	return speed
}

func (f *follower) yieldTo(obstacle Wait, speed float64) float64 {
	if speed == 0 {
		f.Waits, f.Violation = obstacle, true
	}
	return speed
}

// turn turns on the spot by an angle, as far as the body is free to.
func (f *follower) turn(angle, maxRate float64) geom.Twist {
	if f.speed > guidedRest {
		return geom.Twist{}
	}
	braking := f.drive.MaxTurnAcceleration
	rate := min(maxRate, stoppingSpeed(math.Abs(angle), braking))
	offCentre := f.drive.Centre.Len()
	if (len(f.s.Model.Body.Polygon) > 0 || offCentre > 0) && f.s.Field.Look(geom.Mul(2, offCentre)) {
		reach := min(math.Abs(angle), geom.Mul(rate, rate/geom.Mul(2*comfort, braking)+2*guidedPeriod)+2*fieldAngle)
		for free, pose := 0.0, f.pose; free < reach; free += fieldAngle {
			pose.Theta = f.pose.Theta + math.Copysign(min(free+fieldAngle, reach), angle)
			if obstacle := f.meets(pose); obstacle.Kind != "" {
				rate = f.yieldTo(obstacle, min(rate, stoppingSpeed(free-fieldAngle-1e-9, braking)))
				break
			}
		}
	}
	return geom.Twist{Angular: math.Copysign(rate, angle)}
}
