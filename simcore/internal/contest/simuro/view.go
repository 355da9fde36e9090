package simuro

import (
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/sim/geom"
)

// This file translates between the referee's frame and each strategy's, in which it
// is always blue. Mirroring is done in the wire's degrees, where it is exact.

// fieldFor returns what the strategy with this colour is shown.
func fieldFor(colour rules.Colour, scene *rules.Scene, wheels *rules.Commands, tick int) v5rpc.Field {
	field := v5rpc.Field{Ball: seenBy(colour, toVector(scene.Ball)), Tick: int32(tick)}
	for i := range physics.TeamSize {
		field.Self[i] = seenBy(colour, toRobot(scene.Teams[colour][i]))
		field.Self[i].Wheel = v5rpc.Wheel{Left: float32(wheels[colour][i].Left), Right: float32(wheels[colour][i].Right)}
		field.Opponents[i] = seenBy(colour, toRobot(scene.Teams[colour.Other()][i]))
	}
	return field
}

var resultTypes = [...]v5rpc.ResultType{
	rules.PlaceKick:           v5rpc.PlaceKick,
	rules.GoalKick:            v5rpc.GoalKick,
	rules.PenaltyKick:         v5rpc.PenaltyKick,
	rules.FreeBallRightTop:    v5rpc.FreeKickRightTop,
	rules.FreeBallRightBottom: v5rpc.FreeKickRightBot,
	rules.FreeBallLeftTop:     v5rpc.FreeKickLeftTop,
	rules.FreeBallLeftBottom:  v5rpc.FreeKickLeftBot,
}

var phaseStarts = [...]v5rpc.EventType{
	rules.FirstHalf:  v5rpc.FirstHalfStart,
	rules.SecondHalf: v5rpc.SecondHalfStart,
	rules.Overtime:   v5rpc.OvertimeStart,
	rules.Shootout:   v5rpc.PenaltyShootoutStart,
}

// judgeResultFor announces a restart to the strategy with this colour.
func judgeResultFor(colour rules.Colour, verdict rules.Verdict) v5rpc.Event {
	event := v5rpc.Event{Type: v5rpc.JudgeResult, Result: seenBy(colour, resultTypes[verdict.Kick]), Reason: verdict.Reason}
	if verdict.Actor != colour {
		event.Offensive = v5rpc.Opponent
	}
	return event
}

func commands(instructions *[2]v5rpc.Instruction) *rules.Commands {
	var all rules.Commands
	for colour := range instructions {
		for i, wheel := range instructions[colour].Wheels {
			all[colour][i] = physics.Wheels{Left: float64(wheel.Left), Right: float64(wheel.Right)}
		}
	}
	return &all
}

func placementRequest(colour rules.Colour, placement *v5rpc.Placement) rules.PlacementRequest {
	w := rules.PlacementRequest{Ball: fromVector(seenBy(colour, placement.Ball))}
	for i, robot := range placement.Robots {
		robot = seenBy(colour, robot)
		at := fromVector(robot.Position)
		w.Robots[i] = geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(geom.Mul(float64(robot.Rotation), math.Pi/180))}
	}
	return w
}

// seenBy takes a value from blue's frame to the colour's, or back.
func seenBy[T interface{ Mirror() T }](colour rules.Colour, value T) T {
	if colour == rules.Yellow {
		return value.Mirror()
	}
	return value
}

func toVector(v geom.Vec2) v5rpc.Vector   { return v5rpc.Vector{X: float32(v.X), Y: float32(v.Y)} }
func fromVector(v v5rpc.Vector) geom.Vec2 { return geom.Vec2{X: float64(v.X), Y: float64(v.Y)} }

func toRobot(pose geom.Pose) v5rpc.Robot {
	return v5rpc.Robot{Position: toVector(pose.Position()), Rotation: float32(geom.Mul(pose.Theta, 180/math.Pi))}
}
