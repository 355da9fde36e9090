package physics

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// MaxWheel is the largest wheel command, either way.
const MaxWheel = 125

// The drive model. Each tick a velocity keeps a share of itself, and the wheels add to it.
const (
	RollingKeep = 0.939532
	DriveGain   = 0.0779524 // cm/s for each unit of left + right
	SpinKeep    = 0.723136
	SpinGain    = 0.0849137 // rad/s for each unit of right - left

	sidewaysKeep = 0.181957
	brakingKeep  = 0.363775
	pivotGain    = 20.3389 // rad/s for each cm that a stopped wheel slid
	minSlide     = 0.001
	wheelOffset  = 3.9335 // from the centre to the middle of a side
)

// Wheels is one robot's command.
type Wheels struct{ Left, Right float64 }

// Clamp returns the command that a robot can follow.
func (w Wheels) Clamp() Wheels {
	return Wheels{max(-MaxWheel, min(w.Left, MaxWheel)), max(-MaxWheel, min(w.Right, MaxWheel))}
}

// Robot is a body with two wheels.
type Robot struct {
	Body
	Before geom.Pose // where it stood a tick ago
}

// RobotAt returns a robot at rest.
func RobotAt(pose geom.Pose) Robot {
	return Robot{Body: Body{Position: pose.Position(), Heading: pose.Theta}, Before: pose}
}

// Pose returns where the robot stands.
func (r *Robot) Pose() geom.Pose {
	return geom.Pose{X: r.Position.X, Y: r.Position.Y, Theta: r.Heading}
}

// Roll advances the robot by one tick as if nothing stood in its way.
func (r *Robot) Roll(wheels Wheels) {
	r.drive(wheels)
	r.advance(1.0 / TicksPerSecond)
}

// drive applies one tick's change of velocity.
func (r *Robot) drive(wheels Wheels) {
	sin, cos := geom.SinCos(r.Heading)
	forwardKeep, sideKeep, pivot := RollingKeep, sidewaysKeep, 0.0
	switch {
	case wheels.Left == 0 && wheels.Right == 0:
		forwardKeep, sideKeep = brakingKeep, brakingKeep
	case wheels.Left == 0 || wheels.Right == 0:
		sideKeep = RollingKeep
		side := 1.0 // of the stopped wheel; left is positive
		if wheels.Right == 0 {
			side = -1
		}
		wheel := geom.Vec2{Y: geom.Mul(side, wheelOffset)}
		slide := r.Pose().Apply(wheel).Sub(r.Before.Apply(wheel)).Dot(geom.Vec2{X: cos, Y: sin})
		// The original holds a stopped wheel in place only while the other runs backwards.
		if wheels.Left+wheels.Right < 0 && math.Abs(slide) > minSlide {
			forwardKeep, sideKeep = brakingKeep, brakingKeep
			pivot = geom.Mul(geom.Mul(side, pivotGain), slide)
		}
	}
	local := r.Velocity.Rotate(-sin, cos)
	local.X = geom.Mul(forwardKeep, local.X) + geom.Mul(DriveGain, wheels.Left+wheels.Right)
	local.Y = geom.Mul(sideKeep, local.Y)
	r.Velocity = local.Rotate(sin, cos)
	r.Spin = geom.Mul(SpinKeep, r.Spin) + geom.Mul(SpinGain, wheels.Right-wheels.Left) + pivot
	r.Before = r.Pose()
}
