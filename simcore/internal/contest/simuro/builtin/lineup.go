package builtin

import (
	"context"
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/sim/geom"
)

// Placement lines the team up for the restart that was announced last.
func (t *Team) Placement(_ context.Context, field *v5rpc.Field) (v5rpc.Placement, error) {
	t.placedAt = field.Tick
	const across, upfield = 90, 180 // degrees
	p := v5rpc.Placement{Robots: [...]v5rpc.Robot{
		robotAt(keeperLine, 0, across), robotAt(sweeperLine, 0, across),
		robotAt(33, t.jitter(6), upfield), robotAt(45, 35, upfield), robotAt(45, -35, upfield),
	}}
	robots, ours := &p.Robots, t.restart.Offensive == v5rpc.Self
	switch kick := t.restart.Result; {
	case kick == v5rpc.PlaceKick && ours:
		robots[firstForward] = runUp(geom.Vec2{}, geom.Vec2{X: -physics.HalfLength, Y: t.jitter(90)}, 12)
	case kick == v5rpc.GoalKick && ours:
		// The keeper clears it up a wing.
		side := math.Copysign(1, t.jitter(1))
		ball := geom.Vec2{X: 96, Y: 12 * side}
		p.Ball = v5rpc.Vector{X: float32(ball.X), Y: float32(ball.Y)}
		robots[keeper] = runUp(ball, geom.Vec2{Y: math.Copysign(65, side) + t.jitter(20)}, 10)
		robots[sweeper] = robotAt(sweeperLine, -15*side, across)
		robots[3] = robotAt(70, 55*side, upfield)
		robots[4] = robotAt(45, -35*side, upfield)
	case kick == v5rpc.PenaltyKick && ours:
		// Their keeper is placed already, so aim for the wider gap.
		for _, opponent := range field.Opponents {
			if opponent.Position.X < -95 {
				t.aim = -math.Copysign(14+t.jitter(3), float64(opponent.Position.Y))
			}
		}
		robots[firstForward] = runUp(geom.Vec2{X: -rules.PenaltySpot}, geom.Vec2{X: -physics.HalfLength, Y: t.aim}, 30)
		robots[3], robots[4] = robotAt(8, 20, upfield), robotAt(8, -20, upfield)
	case kick == v5rpc.PenaltyKick:
		robots[keeper] = robotAt(106.05, t.jitter(8), across)
		for i, y := range [...]float64{-10, 10, 32, -32} {
			robots[sweeper+i] = robotAt(-6, y, 0)
		}
	case kick >= v5rpc.FreeKickRightTop:
		x, y := rules.FreeBallX, rules.FreeBallY
		if kick >= v5rpc.FreeKickLeftTop {
			x = -x
		}
		if kick == v5rpc.FreeKickRightBot || kick == v5rpc.FreeKickLeftBot {
			y = -y
		}
		robots[sweeper] = robotAt(sweeperLine, -y/10, across)
		robots[firstForward] = robotAt(x+30, y, upfield)
		robots[3], robots[4] = robotAt(x+10, -y/6, upfield), robotAt(x+15, -y/2, upfield)
	}
	return p, nil
}

func robotAt(x, y, degrees float64) v5rpc.Robot {
	return v5rpc.Robot{Position: v5rpc.Vector{X: float32(x), Y: float32(y)}, Rotation: float32(degrees)}
}

// runUp places a robot some way behind the ball, in line with the target.
func runUp(ball, target geom.Vec2, distance float64) v5rpc.Robot {
	line := target.Sub(ball)
	at := ball.Sub(line.Scale(distance / line.Len()))
	return robotAt(at.X, at.Y, geom.Mul(bearing(line), 180/math.Pi))
}
