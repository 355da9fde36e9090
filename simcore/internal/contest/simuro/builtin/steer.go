package builtin

import (
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

const (
	turnGain     = 22.0 // rad/s for each radian off course
	approachGain = 7.0  // cm/s for each cm still to go
	cruiseSpeed  = 220.0
)

// steer drives along a course with whichever end of the robot is nearer to it.
func steer(robot *physics.Robot, course, speed float64) physics.Wheels {
	off := geom.WrapAngle(course - robot.Heading)
	if math.Abs(off) > math.Pi/2 {
		off, speed = geom.WrapAngle(off+math.Pi), -speed
	}
	speed = geom.Mul(speed, max(0, 1-geom.Mul(off, off)))

	// Invert the drive model. Turning has priority when the wheels saturate.
	forward := robot.Velocity.Dot(physics.Direction(robot.Heading))
	turn := clamp((geom.Mul(turnGain, off)-geom.Mul(physics.SpinKeep, robot.Spin))/(2*physics.SpinGain), physics.MaxWheel)
	drive := clamp((speed-geom.Mul(physics.RollingKeep, forward))/(2*physics.DriveGain), physics.MaxWheel-math.Abs(turn))
	return physics.Wheels{Left: drive - turn, Right: drive + turn}
}

// goTo drives to a point and waits there.
func goTo(robot *physics.Robot, target geom.Vec2) physics.Wheels {
	way := target.Sub(robot.Position)
	if way.Len() < 2 {
		return physics.Wheels{}
	}
	return steer(robot, bearing(way), min(cruiseSpeed, geom.Mul(approachGain, way.Len())))
}

// patrol runs up and down the line x = target.X, to stand at target.Y.
func patrol(robot *physics.Robot, target geom.Vec2) physics.Wheels {
	way := target.Sub(robot.Position)
	if math.Abs(way.X) > 4 {
		return goTo(robot, target)
	}
	course := bearing(geom.Vec2{X: way.X, Y: math.Copysign(15, way.Y)})
	if math.Abs(way.Y) < 2 {
		course = math.Copysign(math.Pi/2, way.Y)
	}
	return steer(robot, course, min(cruiseSpeed, geom.Mul(1.3*approachGain, math.Abs(way.Y))))
}

// strike curves round the ball and runs through it towards the target.
func strike(robot *physics.Robot, ball, target geom.Vec2) physics.Wheels {
	const clearance = 11.0 // how wide of the ball to pass
	way := ball.Sub(robot.Position)
	angleOff := geom.WrapAngle(bearing(way) - bearing(target.Sub(ball)))
	course := bearing(way) + clamp(geom.Mul(1.2, angleOff), geom.Atan2(clearance, max(way.Len()-clearance/2, 0)))
	speed := cruiseSpeed
	if math.Abs(angleOff) > 0.5 {
		speed = min(cruiseSpeed, 50+geom.Mul(3, way.Len()))
	}
	return steer(robot, course, speed)
}

// flick spins on the spot, so that a corner sweeps a ball at the robot's side upfield.
func flick(robot *physics.Robot, ball geom.Vec2) physics.Wheels {
	right := math.Copysign(physics.MaxWheel, ball.Y-robot.Position.Y)
	return physics.Wheels{Left: -right, Right: right}
}

// detour returns the target, or a point beside the nearest robot that bars the way to it.
func (o *prediction) detour(robot *physics.Robot, target geom.Vec2) geom.Vec2 {
	const (
		lookAhead = 35.0
		clearance = 11.0 // between centres
	)
	way := target.Sub(robot.Position)
	nearest := min(way.Len()-physics.RobotSide, lookAhead)
	if nearest <= 0 {
		return target
	}
	ahead := way.Scale(1 / way.Len())
	for i := range o.robots {
		for _, other := range [...]geom.Vec2{o.opponents[i], o.robots[i].Position} {
			offset := other.Sub(robot.Position)
			if along, aside := ahead.Dot(offset), ahead.Cross(offset); along > 0 && along < nearest && math.Abs(aside) < clearance-2 {
				nearest = along
				target = other.Add(geom.Vec2{X: ahead.Y, Y: -ahead.X}.Scale(math.Copysign(clearance+2, aside)))
			}
		}
	}
	return target
}
