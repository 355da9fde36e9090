package rules

import (
	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// So many robots of one team in an area are a foul.
const (
	penaltyAreaCrowd = 4
	goalAreaCrowd    = 2
)

// judge looks at the state before a tick. The first rule that applies decides.
func (m *Match) judge(reset bool) Verdict {
	scene := m.Scene()
	for _, colour := range Colours {
		m.keepers[colour] = scene.Teams[colour].keeper(colour, m.keepers[colour])
	}
	if m.Phase == Shootout {
		return m.judgeShootout(&scene)
	}
	if m.TicksLeft() <= 0 {
		if m.Phase == FirstHalf || m.Score[Blue] == m.Score[Yellow] {
			return Verdict{Action: NextPhase}
		}
		return Verdict{Action: EndMatch}
	}
	if m.phaseTicks == 0 {
		return restart(PlaceKick, Blue, "start of "+m.Phase.String())
	}

	defender := Yellow
	if scene.Ball.X > 0 {
		defender = Blue
	}
	if Goal.contains(defender, scene.Ball, physics.BallRadius) {
		m.Score[defender.Other()]++
		return restart(PlaceKick, defender, "goal")
	}
	if area := crowded(defender, &scene.Teams[defender]); area != "" {
		return restart(PenaltyKick, defender.Other(), "too many defenders in the "+area)
	}
	if PenaltyArea.contains(defender, scene.Ball, 0) {
		if m.keeperTouched(defender, &scene) {
			return restart(GoalKick, defender, "the keeper was charged")
		}
		if area := crowded(defender, &scene.Teams[defender.Other()]); area != "" {
			return restart(GoalKick, defender, "too many attackers in the "+area)
		}
	}
	if m.standoff.sample(scene.Ball) {
		return m.freeBall(scene.Ball, "stand-off")
	}
	if reset {
		return m.freeBall(scene.Ball, "a strategy asked for a reset")
	}
	return Verdict{Action: PlayOn}
}

// crowded names the area at the owner's end that holds too many of team, if any does.
func crowded(owner Colour, team *Lineup) string {
	switch {
	case PenaltyArea.count(owner, team) >= penaltyAreaCrowd:
		return "penalty area"
	case GoalArea.count(owner, team) >= goalAreaCrowd:
		return "goal area"
	}
	return ""
}

func (m *Match) keeperTouched(defender Colour, scene *Scene) bool {
	if m.keepers[defender] == nobody {
		return false
	}
	pose := scene.Teams[defender][m.keepers[defender]]
	keeper := footprint(pose.Position(), pose.Theta)
	for _, attacker := range scene.Teams[defender.Other()] {
		if keeper.Touches(footprint(attacker.Position(), attacker.Theta)) {
			return true
		}
	}
	return false
}

func (m *Match) freeBall(ball geom.Vec2, reason string) Verdict {
	m.standoff = standoff{}
	switch {
	case ball.X > 0 && ball.Y > 0:
		return restart(FreeBallRightTop, Blue, reason)
	case ball.X > 0 && ball.Y < 0:
		return restart(FreeBallRightBottom, Blue, reason)
	case ball.X < 0 && ball.Y > 0:
		return restart(FreeBallLeftTop, Yellow, reason)
	}
	return restart(FreeBallLeftBottom, Yellow, reason)
}

const (
	standoffSamples = 10 * physics.TicksPerSecond
	standoffRadius  = 11.8006 // one and a half robots
)

// standoff remembers where the ball has been since the latest free ball.
type standoff struct {
	samples [standoffSamples]geom.Vec2 // a ring
	count   int
	digest  digest // of all samples, which spares Hash from reading them
}

// sample notes the ball's position, and reports whether it has been stuck for too long.
func (s *standoff) sample(ball geom.Vec2) bool {
	s.samples[s.count%standoffSamples] = ball
	s.count++
	s.digest.floats(ball.X, ball.Y)
	if s.count < standoffSamples {
		return false
	}
	for i := range standoffSamples { // oldest first, which is likeliest to be far
		if s.samples[(s.count+i)%standoffSamples].Sub(ball).Len() > standoffRadius {
			return false
		}
	}
	return true
}
