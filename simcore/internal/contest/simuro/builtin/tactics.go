package builtin

import (
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/sim/geom"
)

const (
	keeperLine  = 105.0
	sweeperLine = 85.0
	// flickRange is a little beyond the distance at which a robot's corner touches the ball.
	flickRange = 8.3
	// How long the taker of a kick runs straight at the ball.
	goalKickTicks = 8
	penaltyTicks  = 16
)

var fullSpeed = physics.Wheels{Left: physics.MaxWheel, Right: physics.MaxWheel}

func (t *Team) play(o *prediction) (wheels [v5rpc.TeamSize]physics.Wheels) {
	// In a shoot-out only the taker and the keeper who faces it may move.
	if t.shootout && t.restart.Offensive == v5rpc.Self {
		wheels[firstForward] = fullSpeed
		return wheels
	}
	if t.restart.Result != v5rpc.PenaltyKick || o.ball.Velocity != (geom.Vec2{}) { // the keeper stands still until a penalty is taken
		wheels[keeper] = patrol(&o.robots[keeper], block(o.ball, keeperLine, 17))
	}
	if t.shootout {
		return wheels
	}
	wheels[sweeper] = sweep(&o.robots[sweeper], o.ball)
	if t.taking(v5rpc.GoalKick, goalKickTicks) {
		wheels[keeper] = fullSpeed
		wheels[sweeper] = physics.Wheels{}
	} else if way := o.ball.Position.Sub(o.robots[keeper].Position); way.X < 0 && way.Len() < flickRange && o.ball.Velocity.Len() < 40 {
		wheels[keeper] = flick(&o.robots[keeper], o.ball.Position)
	}

	t.chooseChaser(o)
	posts := supportPosts(o.ball.Position)
	for i := firstForward; i < v5rpc.TeamSize; i++ {
		if i == t.chaser {
			wheels[i] = t.chase(&o.robots[i], o)
		} else {
			wheels[i], posts = goTo(&o.robots[i], o.detour(&o.robots[i], posts[0])), posts[1:]
		}
	}
	if t.taking(v5rpc.PenaltyKick, penaltyTicks) {
		wheels[firstForward] = fullSpeed
	}
	return wheels
}

// taking reports whether we were given this kick within the last so many ticks.
func (t *Team) taking(kick v5rpc.ResultType, ticks int32) bool {
	return t.restart.Result == kick && t.restart.Offensive == v5rpc.Self && t.seen.Tick-t.placedAt <= ticks
}

// block returns the point of a line at which to meet the ball, at most maxY from y = 0.
func block(ball physics.Body, line, maxY float64) geom.Vec2 {
	y := ball.Position.Y
	if ball.Velocity.X > 10 && ball.Position.X < line {
		y = ballAfter(ball, min((line-ball.Position.X)/ball.Velocity.X, 0.8)).Y
	}
	return geom.Vec2{X: line, Y: clamp(y, maxY)}
}

func sweep(robot *physics.Robot, ball physics.Body) physics.Wheels {
	way := ball.Position.Sub(robot.Position)
	if way.X < 2 && way.Len() < flickRange {
		return flick(robot, ball.Position)
	}
	return patrol(robot, block(ball, sweeperLine, 45))
}

// chooseChaser picks the forward that is nearest to the ball and behind it.
func (t *Team) chooseChaser(o *prediction) {
	const hysteresis = 12.0 // cm in favour of the present chaser, against dithering
	behind := ballAfter(o.ball, 0.2).Add(geom.Vec2{X: 12})
	best, least := t.chaser, o.robots[t.chaser].Position.Sub(behind).Len()-hysteresis
	for i := firstForward; i < v5rpc.TeamSize; i++ {
		if distance := o.robots[i].Position.Sub(behind).Len(); distance < least {
			best, least = i, distance
		}
	}
	t.chaser = best
}

// supportPosts are where the other forwards wait: behind the ball, outside both penalty areas.
func supportPosts(ball geom.Vec2) []geom.Vec2 {
	return []geom.Vec2{
		{X: clamp(ball.X+35, 55), Y: geom.Mul(ball.Y, 0.25) + 22},
		{X: clamp(ball.X+50, 55), Y: geom.Mul(ball.Y, 0.25) - 22},
	}
}

func (t *Team) chase(robot *physics.Robot, o *prediction) physics.Wheels {
	ball := o.ball
	distance := ball.Position.Sub(robot.Position).Len()
	meet := ballAfter(ball, min(distance/cruiseSpeed, 0.5))
	byWall := math.Abs(meet.Y) > physics.HalfWidth-8 || math.Abs(meet.X) > physics.HalfLength-8 && math.Abs(meet.Y) > physics.GoalHalfWidth
	soon := robot.Position.Add(robot.Velocity.Scale(0.06))
	via := o.detour(robot, meet)
	switch {
	case math.Abs(soon.X) > 89 && math.Abs(soon.Y) < 31:
		// In our goal area it would give away a penalty, and in theirs charge the keeper.
		if robot.Velocity.Len() > 30 && math.Abs(soon.X) > math.Abs(robot.Position.X) {
			return physics.Wheels{} // brakes harder than reversing
		}
		return goTo(robot, geom.Vec2{X: math.Copysign(68, soon.X), Y: geom.Mul(2, soon.Y)})
	case meet.X > 80 && math.Abs(meet.Y) < 36:
		return goTo(robot, geom.Vec2{X: 68, Y: meet.Y}) // the keeper's and the sweeper's ball
	case via != meet:
		return steer(robot, bearing(via.Sub(robot.Position)), 0.7*cruiseSpeed)
	case byWall && distance < flickRange && ball.Velocity.Len() < 40:
		return flick(robot, ball.Position)
	case byWall:
		// There is no room to go round, so run at it.
		return steer(robot, bearing(meet.Sub(robot.Position)), min(cruiseSpeed, 40+geom.Mul(4, distance)))
	}
	return strike(robot, meet, geom.Vec2{X: -physics.HalfLength - physics.BallRadius, Y: t.aim})
}
