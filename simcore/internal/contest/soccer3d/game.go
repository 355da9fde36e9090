// Package soccer3d is a match of RoboCup 3D humanoid soccer, as the league's server
// RCSSServerMJ plays it. It joins the packages below it into a [contest.Game]:
// package server puts that on the network.
package soccer3d

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/soccer3d/monitor"
	"paddock/simcore/internal/contest/soccer3d/physics"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/sense"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

// Game is one match. It belongs to one goroutine.
type Game struct {
	setup   Setup
	encoded []byte
	options rules.Options
	cycle   int

	pitch
	referee  *rules.Referee
	teams    [2]string
	refusals map[Agent]error // of the latest cycle
	voices   []sense.Voice   // of the latest cycle

	scene   *sense.Scene
	actions wire.Actions
}

// Open starts a match. Close frees it.
func Open(setup Setup) (*Game, error) {
	options, err := setup.options()
	if err != nil {
		return nil, err
	}
	g := &Game{setup: setup, options: options, refusals: map[Agent]error{}, scene: sense.NewScene(options.Field, setup.Vision)}
	g.encoded, err = setup.encode()
	if err != nil {
		return nil, err
	}
	g.world, err = physics.New(options.Field, setup.limits(options.Book))
	if err != nil {
		return nil, err
	}
	g.referee = rules.NewReferee(options, &g.pitch)
	return g, nil
}

// Begin makes g the host's current match.
func (g *Game) Begin(host *contest.Host) { host.Begin(Kind, g.encoded, g) }

// Close frees the physics.
func (g *Game) Close() error {
	g.world.Close()
	return nil
}

// Step plays one cycle from an [Input]: departures, actions, physics, monitors'
// commands, the referee, and then joins.
func (g *Game) Step(input []byte) error {
	events, err := Input(input).events()
	if err != nil {
		return err
	}
	each := func(kind eventKind, apply func(event)) {
		for _, e := range events {
			if e.kind == kind {
				apply(e)
			}
		}
	}
	each(leaveEvent, g.leave)
	each(actionEvent, g.act)
	if err := g.world.Step(); err != nil {
		return err
	}
	g.cycle++
	g.gatherVoices()
	g.updateRefereeView()
	each(commandEvent, g.command)
	g.referee.Judge()
	clear(g.refusals)
	each(joinEvent, func(e event) { g.refusals[e.agent] = g.join(e) })
	if err := g.world.Refresh(); err != nil {
		return err
	}
	g.scene.Arrange(g.Ball(), g.figures())
	return nil
}

func (g *Game) join(e event) error {
	request, err := wire.ParseInit(e.message)
	if err != nil {
		return err
	}
	model := robot.Find(request.Model)
	if model == nil {
		return fmt.Errorf("%.20q is not a robot: use T1, K1 or ant", request.Model)
	}
	side := slices.Index(g.teams[:], request.Team)
	if side < 0 {
		side = g.freeSide()
	}
	if side < 0 {
		return fmt.Errorf("%q would be a third team beside %q and %q: a side is free once its team has left, and only before the first kick-off",
			request.Team, g.teams[0], g.teams[1])
	}
	id := rules.ID{Side: rules.Side(side), Number: request.Number}
	switch {
	case g.byID(id) != nil:
		return fmt.Errorf("team %q already has a number %d: choose another number or team name", request.Team, id.Number)
	case g.teamSize(id.Side) >= g.options.Book.TeamSize:
		return fmt.Errorf("team %q has the %d players that --rules %s allows", request.Team, g.options.Book.TeamSize, g.setup.Rules)
	}
	g.teams[side] = request.Team
	g.add(e.agent, robot.Figure{ID: id, Team: request.Team, Model: model}, g.options.Field.Spawn(id))
	return nil
}

// freeSide returns the side for a new team, or -1. A side that has no name goes first, so a
// team that only restarts finds its own side again, as on the league's server.
func (g *Game) freeSide() int {
	unnamed := slices.Index(g.teams[:], "")
	if unnamed >= 0 || g.KickedOff() || !g.setup.FreeSides {
		return unnamed
	}
	return slices.IndexFunc([]rules.Side{rules.Left, rules.Right}, func(side rules.Side) bool { return g.teamSize(side) == 0 })
}

// Refusal tells why an agent that asked to join in the latest cycle was refused, or is nil.
func (g *Game) Refusal(agent Agent) error { return g.refusals[agent] }

func (g *Game) leave(e event) {
	if p := g.byAgent(e.agent); p != nil {
		g.remove(p)
		g.referee.Forget(p.ID)
	}
}

func (g *Game) act(e event) {
	p := g.byAgent(e.agent)
	if p == nil {
		return
	}
	g.actions.Parse(e.message)
	for _, m := range g.actions.Motors {
		if joint := p.Model.Joint(m.Effector); joint >= 0 {
			p.body.Motors[joint] = physics.Motor{Angle: m.Angle, Speed: m.Speed, KP: m.KP, KD: m.KD, FeedTorque: m.FeedTorque}
		}
	}
	if beam := g.actions.Beam; beam != nil && g.referee.Mode.AllowsBeam() {
		p.body.Place(p.Model.Standing(p.Side.Beam(*beam)))
	}
	if g.actions.Speech != nil && p.Model.Speaker != nil {
		p.speech = g.actions.Speech
	}
}

func (g *Game) gatherVoices() {
	g.voices = g.voices[:0]
	for _, p := range g.players {
		if p.speech != nil {
			g.voices = append(g.voices, sense.Voice{Speaker: p.ID, From: p.Model.Speaker.On(p.Bodies).Pos, Speech: *p.speech})
			p.speech = nil
		}
	}
}

func (g *Game) command(e event) {
	for _, command := range wire.ParseCommands(e.message) {
		switch c := command.(type) {
		case wire.KickOff:
			side, named := g.side(c.Side)
			if !named {
				side = rules.Side(g.random(coinStream).IntN(2))
			}
			g.referee.KickOff(side)
		case wire.DropBall:
			g.referee.DropBall()
		case wire.MoveBall:
			g.world.PlaceBall(c.Pos, c.Velocity)
		case wire.MoveAgent:
			if side, named := g.side(c.Team); named {
				g.place(rules.ID{Side: side, Number: c.Number}, c.To)
			}
		}
	}
}

// side reads "Left", "Right" or a team's name.
func (g *Game) side(name string) (side rules.Side, known bool) {
	i := slices.Index([]string{"Left", "Right", g.teams[0], g.teams[1]}, name)
	return rules.Side(i % 2), i >= 0 && name != ""
}

// coinStream is the random stream of the coin toss for a kick-off. Players' streams are below it.
const coinStream = 255

// random depends only on the seed, the cycle and the stream, so that perceiving changes no state.
func (g *Game) random(stream int) *rand.Rand {
	const scatter = 0x9e3779b97f4a7c15 // spreads neighbouring keys over all 64 bits
	return rand.New(rand.NewPCG(g.setup.Seed, (uint64(g.cycle)<<8|uint64(stream))*scatter))
}

// AppendPerception writes what an agent that has joined perceives now.
func (g *Game) AppendPerception(out []byte, agent Agent) []byte {
	p := g.byAgent(agent)
	if p == nil {
		return out
	}
	perception := wire.Perception{
		Now: g.Time(), PlayTime: g.referee.PlayTime, Mode: g.referee.Mode.String(), Teams: g.teams, Scores: g.referee.Scores,
		Torso: p.Bodies[0], Gyro: p.body.Gyro, Accel: p.body.Accel,
		Joints: p.Model.Joints, Angles: p.body.Angles, Speeds: p.body.Speeds,
		Listening: len(g.voices) > 0 && p.Model.Microphone != nil,
		Looking:   g.cycle%g.setup.VisionEvery == 0,
	}
	random := g.random(100*int(p.Side) + p.Number)
	if perception.Listening {
		perception.Heard = sense.Hear(p.ID, p.Model.Microphone.On(p.Bodies), g.voices, random)
	}
	if perception.Looking {
		perception.Sight = g.scene.See(p.Figure, random)
	}
	return perception.Append(out, g.setup.Dialect)
}

// Stream returns a new encoder of this match's monitor stream.
func (g *Game) Stream() *monitor.Stream { return monitor.NewStream(g.options.Field, g.options.Book) }

// Snapshot returns the match as monitors see it. It is valid until the next Step.
func (g *Game) Snapshot() monitor.Snapshot {
	return monitor.Snapshot{Now: g.Time(), State: g.State(), Teams: g.teams, Calls: g.referee.Calls(), Ball: g.world.Ball, Figures: g.figures()}
}

// State returns the play mode, clock and score.
func (g *Game) State() rules.State { return g.referee.State }

// KickedOff reports whether play has ever begun.
func (g *Game) KickedOff() bool {
	return g.referee.Mode != rules.BeforeKickOff || g.referee.PlayTime != g.options.Start
}

// Time implements [contest.Game].
func (g *Game) Time() time.Duration { return time.Duration(g.cycle) * rules.Cycle }

// Hash implements [contest.Game].
func (g *Game) Hash() uint64 {
	sum := fnv.New64a()
	fmt.Fprint(sum, g.cycle, g.teams, g.voices)
	for _, p := range g.players {
		fmt.Fprint(sum, p.agent, p.ID, p.Model.Name)
	}
	g.referee.WriteState(sum)
	g.world.WriteState(sum)
	return sum.Sum64()
}
