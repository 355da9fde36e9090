package rules

import "paddock/simcore/internal/contest/simuro/physics"

// regularRounds is how many attempts each team has before a lead wins.
const regularRounds = 5

func (m *Match) judgeShootout(scene *Scene) Verdict {
	if m.phaseTicks == 0 {
		return restart(PenaltyKick, Blue, "start of the shoot-out")
	}
	attacker := Colours[m.Attempts%2]
	defender := attacker.Other()

	// As in the original, the end is seen only after the next attempt has been placed.
	if m.attemptTicks == 0 {
		decided := m.Attempts >= 2*regularRounds && m.Score[Blue] != m.Score[Yellow]
		if decided || m.Attempts >= 2*m.Settings.ShootoutRounds {
			return Verdict{Action: EndMatch}
		}
		m.taker = findTaker(defender.half(), &scene.Teams[attacker])
		return Verdict{Action: PlayOn}
	}

	var reason string
	switch {
	case m.anyDrivenBut(attacker, m.taker):
		reason = "no goal: a second attacker moved"
	case m.anyDrivenBut(defender, m.keepers[defender]):
		m.Score[attacker]++
		reason = "goal awarded: a defender other than the keeper moved"
	case m.attemptTicks >= m.Settings.AttemptTicks:
		reason = "no goal: time is up"
	case Goal.contains(defender, scene.Ball, 0):
		m.Score[attacker]++
		reason = "goal"
	default:
		return Verdict{Action: PlayOn}
	}
	m.Attempts++
	return restart(PenaltyKick, defender, reason)
}

// findTaker returns the highest index in the half. A centre counts before a corner,
// because a robot that waits askew in a slot reaches over the halfway line.
func findTaker(half region, team *Lineup) int {
	if taker := highest(func(i int) bool { return half.contains(team[i].Position()) }); taker != nobody {
		return taker
	}
	return highest(func(i int) bool { return half.overlaps(footprint(team[i].Position(), team[i].Theta)) })
}

func (m *Match) anyDrivenBut(colour Colour, allowed int) bool {
	return lowest(func(i int) bool { return i != allowed && m.Wheels[colour][i] != physics.Wheels{} }) != nobody
}
