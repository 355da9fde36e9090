// Package physics moves Simuro5v5's ten square robots and its ball inside the walls.
//
// Lengths are centimetres, angles are radians and time is seconds. Every product goes
// through [geom.Mul], so that states are bit-identical on every processor.
package physics

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// TicksPerSecond is the rate at which wheels drive and strategies are asked.
const TicksPerSecond = 66

// The field, measured from the centre spot.
const (
	HalfLength    = 110.0
	HalfWidth     = 90.0
	CornerCut     = 188.0 // the corner walls lie on |x| + |y| = CornerCut
	GoalBack      = 125.0
	GoalHalfWidth = 20.0
)

// The bodies.
const (
	TeamSize            = 5
	RobotSide           = 7.8670658
	BallRadius          = 2.521712
	robotMass           = 10.0
	robotInertia        = 103.151
	ballMass            = 0.95
	robotHalfSide       = RobotSide / 2
	robotBoundingRadius = robotHalfSide * math.Sqrt2 // from the centre to a corner
)

// maxTravel is how far any point moves between two searches for contacts. Twice this
// is less than the ball's radius, so no centre ever crosses a surface.
const maxTravel = 1.0

// Body is the state of a robot or the ball. The ball never turns.
type Body struct {
	Position geom.Vec2
	Velocity geom.Vec2
	Heading  float64 // counter-clockwise from +x
	Spin     float64
}

// World is all that moves. It is a plain value, which may be copied and compared.
type World struct {
	Robots [2][TeamSize]Robot
	Ball   Body
}

// Engine steps worlds. It holds working memory only; the zero value is ready.
type Engine struct {
	colliders [2*TeamSize + 1]collider // the robots, then the ball
	wall      collider
	contacts  []contact
}

// Tick advances w by one tick, with each robot driven by its wheel command.
func (e *Engine) Tick(w *World, wheels *[2][TeamSize]Wheels) {
	for team := range w.Robots {
		for i := range w.Robots[team] {
			robot := &w.Robots[team][i]
			robot.drive(wheels[team][i])
			e.colliders[team*TeamSize+i] = collider{Body: robot.Body, invMass: 1 / robotMass, invInertia: 1 / robotInertia}
		}
	}
	*e.ball() = collider{Body: w.Ball, invMass: 1 / ballMass}

	for range 2 {
		for left := 0.5 / TicksPerSecond; left > 0; {
			span := min(left, maxTravel/e.topSpeed())
			left -= span
			e.move(span)
			e.findContacts()
			e.solveVelocities()
			e.solvePositions()
		}
	}

	for i := range e.robots() {
		w.Robots[i/TeamSize][i%TeamSize].Body = e.colliders[i].Body
	}
	w.Ball = e.ball().Body
}

func (e *Engine) robots() []collider { return e.colliders[:2*TeamSize] }
func (e *Engine) ball() *collider    { return &e.colliders[2*TeamSize] }

// topSpeed is the most that any point of any body can have.
func (e *Engine) topSpeed() float64 {
	top := 0.0
	for i := range e.colliders {
		s := &e.colliders[i]
		top = max(top, s.Velocity.Len()+geom.Mul(math.Abs(s.Spin), robotBoundingRadius))
	}
	return top
}

func (e *Engine) move(span float64) {
	for i := range e.colliders {
		e.colliders[i].advance(span)
	}
}

func (b *Body) advance(span float64) {
	b.Position = b.Position.Add(b.Velocity.Scale(span))
	b.Heading = geom.WrapAngle(b.Heading + geom.Mul(b.Spin, span))
}
