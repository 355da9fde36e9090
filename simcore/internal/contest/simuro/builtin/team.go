// Package builtin is a Simuro5v5 team: a keeper, a sweeper and three forwards, of whom
// the best placed goes for the ball. It knows only what V5RPC tells any strategy, so
// its own goal is always at +x. Units are centimetres, radians and seconds.
package builtin

import (
	"context"
	"math"
	"math/rand/v2"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/sim/geom"
)

// The robots' roles, by index.
const (
	keeper = iota
	sweeper
	firstForward // also takes the kicks
)

// Team plays one match. It has the methods of a [v5rpc.Client], and never fails.
type Team struct {
	random   *rand.Rand
	restart  v5rpc.Event // the latest JudgeResult
	placedAt int32       // its tick
	shootout bool

	seen    v5rpc.Field                      // in the latest tick of play
	pending [][v5rpc.TeamSize]physics.Wheels // sent and not driving yet, oldest first
	chaser  int
	aim     float64 // the y at which shots should cross the goal line
}

// New returns a team that allows for the given command delay, in ticks. Teams with
// one seed and different streams make different choices.
func New(seed, stream uint64, commandDelay int) *Team {
	return &Team{
		random:  rand.New(rand.NewPCG(seed, stream)),
		pending: make([][v5rpc.TeamSize]physics.Wheels, commandDelay),
		chaser:  firstForward,
	}
}

// TeamInfo gives the team's name.
func (t *Team) TeamInfo(context.Context) (v5rpc.TeamInfo, error) {
	return v5rpc.TeamInfo{Name: "builtin", Version: v5rpc.Version11}, nil
}

// Event takes note of restarts and of the shoot-out.
func (t *Team) Event(_ context.Context, event v5rpc.Event) error {
	switch event.Type {
	case v5rpc.JudgeResult:
		t.restart, t.chaser, t.aim = event, firstForward, t.jitter(13)
		clear(t.pending)
	case v5rpc.PenaltyShootoutStart:
		t.shootout = true
	}
	return nil
}

// Instruction steers the robots from where they will be when the command takes hold.
func (t *Team) Instruction(_ context.Context, field *v5rpc.Field) (v5rpc.Instruction, error) {
	if field.Tick%(2*physics.TicksPerSecond) == 0 && !t.shootout {
		t.aim = t.jitter(13)
	}
	wheels := t.play(t.predict(field))
	if len(t.pending) > 0 {
		t.pending[copy(t.pending, t.pending[1:])] = wheels
	}
	var instruction v5rpc.Instruction
	for i, w := range wheels {
		instruction.Wheels[i] = v5rpc.Wheel{Left: float32(w.Left), Right: float32(w.Right)}
	}
	return instruction, nil
}

// prediction is the ball and our robots after the command delay.
type prediction struct {
	robots    [v5rpc.TeamSize]physics.Robot
	opponents [v5rpc.TeamSize]geom.Vec2 // as last seen
	ball      physics.Body
}

func (t *Team) predict(field *v5rpc.Field) *prediction {
	before := t.seen
	if before.Tick != field.Tick-1 {
		before = *field // after a restart, when all is at rest
	}
	t.seen = *field

	o := &prediction{ball: moving(pose(v5rpc.Robot{Position: before.Ball}), pose(v5rpc.Robot{Position: field.Ball}))}
	o.ball.Position = ballAfter(o.ball, float64(len(t.pending))/physics.TicksPerSecond)
	for i := range o.robots {
		o.opponents[i] = pose(field.Opponents[i]).Position()
		was := pose(before.Self[i])
		o.robots[i] = physics.Robot{Body: moving(was, pose(field.Self[i])), Before: was}
		for _, wheels := range t.pending {
			o.robots[i].Roll(wheels[i])
		}
	}
	return o
}

// moving returns a body that went from one pose to the other in the last tick.
func moving(was, is geom.Pose) physics.Body {
	return physics.Body{
		Position: is.Position(),
		Velocity: is.Position().Sub(was.Position()).Scale(physics.TicksPerSecond),
		Heading:  is.Theta,
		Spin:     geom.Mul(geom.WrapAngle(is.Theta-was.Theta), physics.TicksPerSecond),
	}
}

// ballAfter returns where the ball will be, if it stops at the edge of the field.
func ballAfter(ball physics.Body, seconds float64) geom.Vec2 {
	p := ball.Position.Add(ball.Velocity.Scale(seconds))
	return geom.Vec2{X: clamp(p.X, physics.HalfLength), Y: clamp(p.Y, physics.HalfWidth-physics.BallRadius)}
}

func pose(robot v5rpc.Robot) geom.Pose {
	return geom.Pose{X: float64(robot.Position.X), Y: float64(robot.Position.Y), Theta: geom.Mul(float64(robot.Rotation), math.Pi/180)}
}

// jitter returns a random number between -most and most.
func (t *Team) jitter(most float64) float64 { return geom.Mul(float64(t.random.Float64())-0.5, 2*most) }

func clamp(value, most float64) float64 { return max(-most, min(value, most)) }

func bearing(v geom.Vec2) float64 { return geom.Atan2(v.Y, v.X) }
