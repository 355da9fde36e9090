package rules

import (
	"testing"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// at gives some robots' positions, by index.
type at map[int][2]float64

// stay returns requests that leave everybody where they are.
func stay(m *Match) *[2]PlacementRequest {
	scene := m.Scene()
	return &[2]PlacementRequest{{Robots: scene.Teams[Blue]}, {Robots: scene.Teams[Yellow]}}
}

// idle runs one tick in which nobody drives.
func idle(m *Match) {
	switch m.Verdict.Action {
	case PlayOn:
		m.Play(&Commands{}, false)
	case Restart:
		m.Place(stay(m))
	default:
		m.EndPhase()
	}
}

func kickedOff(settings Settings) *Match {
	m := NewMatch(settings)
	idle(m)
	return m
}

func put(m *Match, colour Colour, robots at) {
	for i, xy := range robots {
		m.World.Robots[colour][i] = physics.RobotAt(geom.Pose{X: xy[0], Y: xy[1]})
	}
}

func (a at) mirrored() at {
	mirrored := at{}
	for i, xy := range a {
		mirrored[i] = [2]float64{-xy[0], -xy[1]}
	}
	return mirrored
}

func expect(t *testing.T, m *Match, want Verdict) {
	t.Helper()
	got := m.Verdict
	got.Reason = ""
	if got != want {
		t.Fatalf("after tick %d the verdict is %+v, want %+v", m.Tick, m.Verdict, want)
	}
}

// Each case is at blue's end, and is also run mirrored at yellow's.
func TestGoalsAndFouls(t *testing.T) {
	playOn, kickOff := Verdict{}, restart(PlaceKick, Blue, "")
	penalty, goalKick := restart(PenaltyKick, Yellow, ""), restart(GoalKick, Blue, "")
	three := at{1: {80, 30}, 2: {80, -30}, 3: {80, 15}}
	for name, c := range map[string]struct {
		ball                 [2]float64
		defenders, attackers at
		want                 Verdict
	}{
		"3 whole ball in":             {ball: [2]float64{112.53, 17.47}, want: kickOff},
		"3 ball on the line":          {ball: [2]float64{112.51, 10}},
		"3 ball against the side":     {ball: [2]float64{115, 17.481}},
		"3 ball against the back":     {ball: [2]float64{122.481, 10}},
		"3 before 4":                  {[2]float64{115, 10}, three, nil, kickOff},
		"4 four in the penalty area":  {[2]float64{1, 0}, three, nil, penalty},
		"4 three in the penalty area": {[2]float64{1, 0}, at{1: {80, 30}, 2: {80, -30}, 3: {75, 15}}, nil, playOn},
		"4 two in the goal area":      {[2]float64{1, 0}, at{1: {96, 24}}, nil, penalty},
		"4 on the goal area's line":   {[2]float64{1, 0}, at{1: {96, 25}}, nil, playOn},
		"4 ball in the other half":    {[2]float64{-1, 0}, three, nil, playOn},
		"4 before 5":                  {[2]float64{80, 0}, at{1: {96, 24}}, at{1: {94.7, 0}}, penalty},
		"5 keeper touched":            {[2]float64{80, 0}, nil, at{1: {102.5 - physics.RobotSide, 0}}, goalKick},
		"5 keeper nearly touched":     {[2]float64{80, 0}, nil, at{1: {94.6, 0}}, playOn},
		"5 no keeper to touch":        {[2]float64{80, 0}, at{0: {90, 0}}, at{1: {90, 7.8670658}}, playOn},
		"5 ball outside the area":     {[2]float64{74, 0}, nil, at{1: {102.5 - physics.RobotSide, 0}}, playOn},
		"5 four in the penalty area":  {[2]float64{80, 0}, nil, at{1: {80, 30}, 2: {80, -30}, 3: {80, 15}, 4: {80, -15}}, goalKick},
		"5 three in the penalty area": {[2]float64{80, 0}, nil, three, playOn},
		"5 two in the goal area":      {[2]float64{80, 0}, nil, at{1: {100, 20}, 2: {100, -20}}, goalKick},
	} {
		for _, defender := range Colours {
			t.Run(name+"/"+defender.String(), func(t *testing.T) {
				m, c := kickedOff(DefaultSettings()), c
				if defender == Yellow {
					c.ball, c.defenders, c.attackers = [2]float64{-c.ball[0], -c.ball[1]}, c.defenders.mirrored(), c.attackers.mirrored()
					if c.want != playOn {
						c.want.Actor = c.want.Actor.Other()
					}
				}
				m.World.Ball.Position = geom.Vec2{X: c.ball[0], Y: c.ball[1]}
				put(m, defender, c.defenders)
				put(m, defender.Other(), c.attackers)
				idle(m)
				expect(t, m, c.want)
				var score [2]int
				if c.want.Action == Restart && c.want.Kick == PlaceKick {
					score[defender.Other()] = 1
				}
				if m.Score != score {
					t.Errorf("the score is %v, want %v", m.Score, score)
				}
			})
		}
	}
}

func TestDrivingIntoTheKeeperIsSeen(t *testing.T) {
	m := kickedOff(DefaultSettings())
	m.World.Ball.Position = geom.Vec2{X: 80, Y: 30}
	put(m, Yellow, at{1: {85, 1}})
	for m.Verdict.Action == PlayOn && m.Tick < 60 {
		m.Play(&Commands{Yellow: {1: {Left: 40, Right: 40}}}, false)
	}
	expect(t, m, restart(GoalKick, Blue, ""))
}

func TestKeeperStaysKeeperWhileInTheArea(t *testing.T) {
	team := Lineup{{X: 100}, {X: 50}, {X: 100, Y: 10}, {X: 100, Y: -10}, {X: 50, Y: 20}}
	for previous, want := range map[int]int{0: 0, 2: 2, 1: 3, nobody: 3} {
		if got := team.keeper(Blue, previous); got != want {
			t.Errorf("after %d the keeper is %d, want %d", previous, got, want)
		}
	}
	if got := team.keeper(Yellow, 0); got != nobody {
		t.Errorf("an empty goal area has the keeper %d", got)
	}
}

// Rules 1 and 2, at the contest's own lengths.
func TestPhasesTurnOnTheOriginalsTicks(t *testing.T) {
	m := NewMatch(DefaultSettings())
	for _, step := range []struct {
		tick int
		want Verdict
	}{
		{1, restart(PlaceKick, Blue, "")}, {2, Verdict{}}, {19800, Verdict{}}, {19801, Verdict{Action: NextPhase}},
		{19802, restart(PlaceKick, Blue, "")}, {39601, Verdict{}}, {39602, Verdict{Action: NextPhase}},
		{39603, restart(PlaceKick, Blue, "")}, {51482, Verdict{}}, {51483, Verdict{Action: NextPhase}},
		{51484, restart(PenaltyKick, Blue, "")},
	} {
		for m.Tick+1 < step.tick {
			idle(m)
		}
		expect(t, m, step.want)
	}
}

func shortSettings() Settings {
	s := DefaultSettings()
	s.HalfTicks, s.OvertimeTicks, s.ShootoutRounds = 10, 10, 8
	return s
}

func TestLeadEndsTheMatchOnlyAtTheEndOfAPhase(t *testing.T) {
	for _, c := range []struct {
		goalAt, lastTick int
		score            [2]int // by team
	}{{5, 22, [2]int{1, 0}}, {15, 22, [2]int{0, 1}}, {25, 33, [2]int{0, 1}}, {10, 33 + 16*67 + 2, [2]int{}}} {
		m := NewMatch(shortSettings())
		for !m.Over {
			if m.Tick+1 == c.goalAt { // a goal on a phase's last tick is lost
				m.World.Ball.Position = geom.Vec2{X: -118}
			}
			idle(m)
		}
		if score := [2]int{m.Score[m.ColourOf(0)], m.Score[m.ColourOf(1)]}; m.Tick != c.lastTick || score != c.score {
			t.Errorf("with a goal on tick %d the match ends %v on tick %d, want %v on %d", c.goalAt, score, m.Tick, c.score, c.lastTick)
		}
	}
}

// Rule 6.
func TestStandoff(t *testing.T) {
	for ball, want := range map[geom.Vec2]Verdict{
		{X: 5, Y: 5}: restart(FreeBallRightTop, Blue, ""), {X: 5, Y: -5}: restart(FreeBallRightBottom, Blue, ""),
		{X: -5, Y: 5}: restart(FreeBallLeftTop, Yellow, ""), {X: -5, Y: -5}: restart(FreeBallLeftBottom, Yellow, ""),
		{X: 11.8}: restart(FreeBallLeftBottom, Yellow, ""), {Y: 5}: restart(FreeBallLeftBottom, Yellow, ""),
	} {
		m := kickedOff(DefaultSettings()) // which takes the first sample, on the centre spot
		m.World.Ball.Position = ball
		for range 659 {
			expect(t, m, Verdict{})
			if m.Tick == 300 { // other restarts keep the samples
				m.Verdict = restart(PlaceKick, Blue, "")
			}
			idle(m)
			m.World.Ball.Position = ball
		}
		expect(t, m, want)
		if m.standoff.count != 0 {
			t.Errorf("a free ball left %d samples", m.standoff.count)
		}
	}
	var s standoff
	s.sample(geom.Vec2{})
	for n := 2; n <= 661; n++ {
		if stuck := s.sample(geom.Vec2{X: 11.81}); stuck != (n == 661) {
			t.Fatalf("sample %d, with the first just out of reach: stuck is %v", n, stuck)
		}
	}
}

func TestCommandDelayAndClamp(t *testing.T) {
	for _, delay := range []int{0, 1, 4, MaxCommandDelay} {
		settings := DefaultSettings()
		settings.CommandDelay = delay
		m := kickedOff(settings)
		forward := &Commands{Blue: {3: {Left: 999, Right: 999}}}
		for range 2 { // a restart drops the commands that are under way
			for tick := range delay + 1 {
				m.Play(forward, false)
				if speed := m.World.Robots[Blue][3].Velocity.Len(); (speed > 0) != (tick == delay) || speed > 19.49 {
					t.Fatalf("delay %d: the speed is %v after %d ticks", delay, speed, tick+1)
				}
				if got := m.Wheels[Blue][3].Left; got != 125 {
					t.Fatalf("the latest command shows as %v", got)
				}
			}
			m.Verdict = restart(PlaceKick, Blue, "")
			idle(m)
			if m.Wheels != (Commands{}) {
				t.Fatal("a restart left wheels turning")
			}
		}
	}
}

func TestResetIsHonouredOnlyWhenAskedFor(t *testing.T) {
	for honour, want := range map[bool]Verdict{false: {}, true: restart(FreeBallLeftBottom, Yellow, "")} {
		settings := DefaultSettings()
		settings.HonourReset = honour
		m := kickedOff(settings)
		m.Play(&Commands{}, true)
		expect(t, m, want)
	}
}

func atShootout() *Match {
	m := NewMatch(shortSettings())
	for m.Phase != Shootout {
		idle(m)
	}
	return m
}

func TestShootoutAttempt(t *testing.T) {
	drive := physics.Wheels{Right: 1}
	for name, c := range map[string]struct {
		commands             Commands // blue's taker is robot 1, and yellow's keeper robot 0
		ballInOn, ticks, got int
	}{
		"1 another attacker drives": {Commands{Blue: {2: drive}, Yellow: {2: drive}}, 1, 1, 0},
		"2 another defender drives": {Commands{Yellow: {2: drive}}, 0, 1, 1},
		"3 time is up":              {Commands{Blue: {1: drive}, Yellow: {0: drive}}, 0, 66, 0},
		"3 before 4":                {Commands{}, 66, 66, 0},
		"4 the centre is in":        {Commands{}, 65, 65, 1},
	} {
		m := atShootout()
		idle(m)
		ticks := 0
		for m.Verdict.Action == PlayOn {
			ticks++
			if ticks == c.ballInOn {
				m.World.Ball.Position = geom.Vec2{X: -110.1, Y: 12}
			}
			m.Play(&c.commands, false)
		}
		if ticks != c.ticks || m.Score != [2]int{c.got, 0} {
			t.Errorf("%s: the score is %v after %d ticks", name, m.Score, ticks)
		}
		expect(t, m, restart(PenaltyKick, Yellow, ""))
	}
}

func TestShootoutEnds(t *testing.T) {
	for name, c := range map[string]struct{ scoringAttempt, attempts int }{
		"ten attempts are always played": {1, 10},
		"a later goal has no reply":      {11, 11},
		"a draw at the cap":              {0, 16},
	} {
		m, placements := atShootout(), 0
		for !m.Over {
			if m.Verdict.Action == Restart {
				placements++
			} else if m.Attempts+1 == c.scoringAttempt {
				m.World.Ball.Position = geom.Vec2{X: -118, Y: 12}
			}
			idle(m)
		}
		if m.Attempts != c.attempts || placements != c.attempts+1 {
			t.Errorf("%s: %d attempts and %d placements", name, m.Attempts, placements)
		}
	}
}
