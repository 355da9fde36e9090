// Package rules is Simuro5v5's referee: the phases of a match, goals and fouls, the
// shoot-out, and the correction of placements. It knows no sockets or wire formats.
//
// Everything is in blue's frame, in centimetres and radians.
package rules

import (
	"fmt"
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// MaxCommandDelay is the longest command delay, in ticks.
const MaxCommandDelay = 32

// Settings are the parts of the rules that a user may choose. Lengths are in ticks.
type Settings struct {
	// CommandDelay is how long after its tick a wheel command starts to drive.
	CommandDelay int `json:"command_delay"`
	// HonourReset answers a strategy's Reset request with a free ball.
	HonourReset   bool `json:"honour_reset"`
	HalfTicks     int  `json:"half_ticks"`
	OvertimeTicks int  `json:"overtime_ticks"`
	AttemptTicks  int  `json:"attempt_ticks"` // of one attempt in the shoot-out
	// ShootoutRounds is how many attempts each team gets before the match is a draw.
	ShootoutRounds int `json:"shootout_rounds"`
}

// DefaultSettings are the contest's.
func DefaultSettings() Settings {
	return Settings{CommandDelay: 4, HalfTicks: 19800, OvertimeTicks: 11880, AttemptTicks: 66, ShootoutRounds: 50}
}

// Validate names the first setting that is out of range, by its flag.
func (s Settings) Validate() error {
	const longest = 1_000_000 // keeps the tick within the 32 bits that it has on the wire
	for _, limit := range []struct {
		name               string
		value, least, most int
	}{
		{"command-delay", s.CommandDelay, 0, MaxCommandDelay},
		{"half-ticks", s.HalfTicks, 1, longest},
		{"overtime-ticks", s.OvertimeTicks, 1, longest},
		{"attempt-ticks", s.AttemptTicks, 1, 10_000},
		{"shootout-rounds", s.ShootoutRounds, regularRounds, 10_000},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return fmt.Errorf("--%s: %d is out of range: give %d to %d", limit.name, limit.value, limit.least, limit.most)
		}
	}
	return nil
}

// Commands holds a wheel command for every robot, by colour.
type Commands = [2][physics.TeamSize]physics.Wheels

// Match is the state of one match. Verdict says what its next tick is for, and so
// which of Play, Place and EndPhase must be called. Callers only read its fields.
type Match struct {
	Settings Settings
	Verdict  Verdict
	Tick     int // how many ticks are done
	Phase    Phase
	Over     bool
	Score    [2]int // by colour
	World    physics.World
	Wheels   Commands // the latest commands, which may not drive yet
	Attempts int      // finished in the shoot-out

	phaseTicks   int
	keepers      [2]int
	standoff     standoff
	attemptTicks int
	taker        int
	delayed      [MaxCommandDelay + 1]Commands // a ring, by the tick in which they drive
	engine       physics.Engine
}

// NewMatch returns a match that waits for its kick-off. The settings must be valid.
func NewMatch(settings Settings) *Match {
	m := &Match{Settings: settings, keepers: [2]int{nobody, nobody}, taker: nobody}
	for i, pose := range (Lineup{
		{X: 102.5, Theta: -math.Pi / 2},
		{X: 81.2, Y: -48, Theta: math.Pi}, {X: 81.2, Y: 48, Theta: math.Pi},
		{X: 29.8, Y: -48, Theta: math.Pi}, {X: 29.8, Y: 48, Theta: math.Pi},
	}) {
		m.World.Robots[Blue][i] = physics.RobotAt(pose)
		pose = geom.Pose{X: -pose.X, Y: -pose.Y, Theta: pose.Theta - math.Copysign(math.Pi, pose.Theta)}
		m.World.Robots[Yellow][i] = physics.RobotAt(pose)
	}
	m.Verdict = m.judge(false)
	return m
}

// Play runs a tick of play. Reset says that a strategy asked for a new placement.
func (m *Match) Play(commands *Commands, reset bool) {
	for colour := range commands {
		for i, wheels := range commands[colour] {
			m.Wheels[colour][i] = wheels.Clamp()
		}
	}
	m.delayed[(m.Tick+m.Settings.CommandDelay)%len(m.delayed)] = m.Wheels
	m.engine.Tick(&m.World, &m.delayed[m.Tick%len(m.delayed)])
	m.attemptTicks++
	m.endTick(reset && m.Settings.HonourReset)
}

// Place runs the tick of a restart, with the teams' requests by colour. Everything
// stops, and commands that had yet to drive are dropped.
func (m *Match) Place(requests *[2]PlacementRequest) {
	first := m.Verdict.FirstPlacer()
	p := m.placeFirst(requests[first])
	p.correct(first.Other(), requests[first.Other()])
	for colour, lineup := range p.Teams {
		for i, pose := range lineup {
			m.World.Robots[colour][i] = physics.RobotAt(pose)
		}
	}
	m.World.Ball = physics.Body{Position: p.Ball}
	m.keepers, m.Wheels, m.attemptTicks = p.keepers, Commands{}, 0
	clear(m.delayed[:])
	m.endTick(false)
}

// EndPhase runs the tick that ends a phase or the match.
func (m *Match) EndPhase() {
	m.Tick++
	if m.Verdict.Action == EndMatch {
		m.Over = true
		return
	}
	if m.Phase == FirstHalf {
		m.Score[Blue], m.Score[Yellow] = m.Score[Yellow], m.Score[Blue]
	}
	m.Phase++
	m.phaseTicks = 0
	m.Verdict = m.judge(false)
}

func (m *Match) endTick(reset bool) {
	m.Tick++
	m.phaseTicks++
	m.Verdict = m.judge(reset)
}

// ColourOf returns the colour of a team. Team 0 began as blue.
func (m *Match) ColourOf(team int) Colour {
	if m.Phase == FirstHalf {
		return Colour(team)
	}
	return Colour(team).Other()
}

// TeamOf returns the team that has a colour now.
func (m *Match) TeamOf(colour Colour) int { return int(m.ColourOf(int(colour))) }

// TicksLeft returns what remains of a half or of overtime.
func (m *Match) TicksLeft() int {
	if m.Phase == Overtime {
		return m.Settings.OvertimeTicks - m.phaseTicks
	}
	return m.Settings.HalfTicks - m.phaseTicks
}

// Scene is where everything stands.
type Scene struct {
	Teams [2]Lineup // by colour
	Ball  geom.Vec2
}

// Scene returns where everything stands now.
func (m *Match) Scene() Scene {
	scene := Scene{Ball: m.World.Ball.Position}
	for colour := range scene.Teams {
		for i := range scene.Teams[colour] {
			scene.Teams[colour][i] = m.World.Robots[colour][i].Pose()
		}
	}
	return scene
}
