package rules

import (
	"math"
	"testing"
	"time"

	"paddock/simcore/internal/sim/geom"
)

func TestTheGameNeverStartsByItselfAndEndsForGood(t *testing.T) {
	m := newMatch(t, Options{Start: 299 * time.Second})
	m.run(1000)
	m.expect("BeforeKickOff", 0, 0)
	m.KickOff(Right)
	m.lasts(50)
	m.KickOff(Left)
	m.DropBall()
	m.roll(28, 0)
	m.expect("GameOver", 28, 0)
	if m.PlayTime != 300*time.Second || m.Scores != [2]int{} {
		t.Errorf("ended as %+v", m.State)
	}
}

func TestBallLeavingTheField(t *testing.T) {
	for _, c := range []struct {
		toucher ID
		x, y    float64
		mode    string
		to      geom.Vec2
	}{
		{left1, 27.5, 18, "PlayOn", geom.Vec2{X: 27.5, Y: 18}},
		{left1, 3, -18.1, "KickIn_Right", geom.Vec2{X: 3, Y: -18}},
		{right1, 3, 18.1, "KickIn_Left", geom.Vec2{X: 3, Y: 18}},
		{noPlayer, 3, 19, "PlayOn", geom.Vec2{X: 3, Y: 18}},
		{left1, -27.6, -5, "corner_kick_right", geom.Vec2{X: -27.5, Y: -18}},
		{right1, 27.6, 1.9, "corner_kick_left", geom.Vec2{X: 27.5, Y: 18}},
		{left1, 27.6, 19, "goal_kick_right", geom.Vec2{X: 25.5}},
		{noPlayer, -28.6, 0, "goal_kick_left", geom.Vec2{X: -25.5}},
		{left1, 27.5, 1.83, "Goal_Left", geom.Vec2{X: 27.5, Y: 1.83}},
		{left1, -28, 0, "Goal_Right", geom.Vec2{X: -28}},
	} {
		m := playing(t, false)
		if c.toucher != noPlayer {
			m.touch(c.toucher)
		}
		m.roll(c.x, c.y)
		m.run(3)
		m.expect(c.mode, c.to.X, c.to.Y)
	}
	m := playing(t, false)
	m.ball = geom.Vec3{X: 28, Z: 1.9}
	m.run(1)
	m.expect("goal_kick_right", 25.5, 0)
}

func TestAGoalLeadsToAKickOffThatTimesOut(t *testing.T) {
	m := playing(t, false)
	m.roll(28, 0)
	if !m.Mode.AllowsBeam() {
		t.Error("nobody may beam after a goal")
	}
	m.lasts(151)
	m.expect("KickOff_Right", 0, 0)
	m.expectCall("Goal for Blue")
	if m.Scores != [2]int{1, 0} || m.Mode.AllowsBeam() {
		t.Errorf("%+v", m.State)
	}
	m.lasts(751)
	m.roll(-28, 0) // the timeout has not lifted the bar
	m.expect("goal_kick_left", -25.5, 0)
}

func TestGoalKickEndings(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*match)
		x, y float64
	}{
		"timeout":  {func(m *match) { m.lasts(751) }, 23.5, 3.65},
		"own goal": {func(m *match) { m.roll(28, 0) }, 23.5, 3.65},
		"cleared":  {func(m *match) { m.touch(right1); m.expect("goal_kick_right", 25.5, 0); m.roll(23.4, 0) }, 23.4, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, false)
			m.put(left1, 24, 3)
			m.put(right1, 26, 0)
			m.roll(28, 5)
			m.expectAt(left1, -2, 21)
			m.expectAt(right1, 26, 0)
			c.end(m)
			m.expect("PlayOn", c.x, c.y)
		})
	}
}

func TestSecondTouchesAfterAKickOff(t *testing.T) {
	for name, c := range map[string]struct {
		fouls        bool
		pause        int
		second       ID
		ballX        float64
		mode, scored string
	}{
		"none":                          {false, 0, noPlayer, 1, "PlayOn", "goal_kick_right"},
		"team mate":                     {false, 0, left2, 1, "PlayOn", "Goal_Left"},
		"taker":                         {false, 0, left1, 1, "free_kick_right", "Goal_Left"},
		"0.2.1: taker at once":          {true, 40, left1, 1, "PlayOn", "goal_kick_right"},
		"0.2.1: taker later":            {true, 50, left1, 1, "free_kick_right", "Goal_Left"},
		"0.2.1: team mate nearby":       {true, 0, left2, 5, "PlayOn", "goal_kick_right"},
		"0.2.1: team mate further away": {true, 0, left2, 6, "PlayOn", "Goal_Left"},
		"0.2.1: opponent":               {true, 0, right1, 1, "PlayOn", "Goal_Left"},
	} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, c.fouls)
			m.KickOff(Left)
			m.run(1)
			m.touch(left1)
			m.roll(c.ballX, 0)
			m.run(c.pause)
			if c.second != noPlayer {
				m.player(c.second).Touching = true
			}
			m.run(1)
			m.expect(c.mode, c.ballX, 0)
			for _, id := range []ID{left1, left2, right1} {
				m.player(id).Touching = false
			}
			m.roll(28, 0)
			if m.Mode.String() != c.scored {
				t.Errorf("the ball in the right goal gives %v, want %s", m.Mode, c.scored)
			}
		})
	}
}

func TestALonePlayerMayDribbleFromARestart(t *testing.T) {
	m := playing(t, false)
	m.players = m.players[:4]
	m.KickOff(Right)
	m.run(1)
	m.touch(right1)
	m.touch(right1)
	m.roll(-28, 0)
	m.expect("Goal_Right", -28, 0)
}

func TestMisplacedPlayersGoBesideTheField(t *testing.T) {
	for _, fouls := range []bool{false, true} {
		m := newMatch(t, Options{Fouls: fouls})
		m.put(left1, 0.5, 0)
		m.put(left2, 2, 0)
		m.put(left3, -1, 0)
		m.put(right1, 5.4, 0)
		m.put(right2, 2.5, 21)
		m.KickOff(Left)
		m.run(1)
		if fouls {
			m.expectAt(left1, 0.5, 0)
			m.expectAt(left2, -2, 21)
		} else {
			m.expectAt(left1, -2, 21)
			m.expectAt(left2, -4, 21)
		}
		m.expectAt(left3, -1, 0)
		m.expectAt(right1, 4, 21)
	}
	m := playing(t, false)
	m.touch(left1)
	m.put(left1, 0, 13)
	m.put(left2, 0, 12.4)
	m.put(right1, 0, 17)
	m.roll(0, 19)
	m.expectAt(left1, -2, -21)
	m.expectAt(left2, 0, 12.4)
	m.expectAt(right1, 0, 17)
}

func TestAutomaticMatchWaitsForTheTeamsAndPlaysBothHalves(t *testing.T) {
	m := newMatch(t, Options{AutoPlayers: 2, Start: 290 * time.Second})
	m.players = m.players[:4]
	m.run(1000)
	m.players = m.players[:5]
	m.lasts(251)
	m.expect("KickOff_Left", 0, 0)
	m.roll(4, 4)
	m.run(498)
	m.expect("BeforeKickOff", 0, 0)
	m.players = m.players[:4]
	m.lasts(251)
	m.expect("KickOff_Right", 0, 0)
	m.run(15000)
	if want := (State{GameOver, SecondHalf, 600 * time.Second, [2]int{}}); m.State != want {
		t.Errorf("ended as %+v", m.State)
	}
}

func TestPhasesBooksAndFields(t *testing.T) {
	for phase, want := range [][2]time.Duration{{0, 300}, {300, 600}, {600, 780}, {780, 960}, {960, 1020}} {
		if start, end := books["ssim"].Span(Phase(phase)); start != want[0]*time.Second || end != want[1]*time.Second {
			t.Errorf("phase %d runs from %v to %v", phase, start, end)
		}
	}
	for name, book := range books {
		if _, err := FindField(book.Field); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if with, without := len(fields["fifa"].Landmarks()), len(fields["hl_adult_2019"].Landmarks()); with != 30 || without != 22 {
		t.Errorf("%d landmarks with a penalty area and %d without", with, without)
	}
	if got := Right.Beam(geom.Pose{X: -3, Y: 1}); got != (geom.Pose{X: 3, Y: 1, Theta: math.Pi}) {
		t.Errorf("the right team beams to %v", got)
	}
}
