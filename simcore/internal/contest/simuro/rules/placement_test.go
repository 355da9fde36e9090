package rules

import (
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// Blue is the team under test. Both teams request these lineups, which are clear of
// every slot, unless a case says otherwise.
var (
	blueAtHome   = at{0: {102, 0}, 1: {70, 30}, 2: {70, -30}, 3: {90, 45}, 4: {90, -45}}
	blueAway     = at{0: {107, 5}, 1: {-30, 80}, 2: {-45, 80}, 3: {-60, 80}, 4: {-75, 80}}
	yellowAtHome = at{0: {-107, 0}, 1: {-70, -30}, 2: {-70, -45}, 3: {-90, -45}, 4: {-90, -30}}
	yellowAway   = at{0: {-107, 0}, 1: {30, -80}, 2: {45, -80}, 3: {60, -80}, 4: {75, -80}}
)

func lineup(layers ...at) (l Lineup) {
	for _, layer := range layers {
		for i, xy := range layer {
			l[i] = geom.Pose{X: xy[0], Y: xy[1], Theta: math.Pi}
		}
	}
	return l
}

func TestPlacementCorrections(t *testing.T) {
	type row struct {
		verdict      Verdict
		blue, yellow at
	}
	var (
		kickOff       = row{restart(PlaceKick, Blue, ""), blueAtHome, yellowAtHome}
		theirKickOff  = row{restart(PlaceKick, Yellow, ""), blueAtHome, yellowAtHome}
		goalKick      = row{restart(GoalKick, Blue, ""), blueAtHome, yellowAtHome}
		theirGoalKick = row{restart(GoalKick, Yellow, ""), blueAtHome, yellowAway}
		theirPenalty  = row{restart(PenaltyKick, Yellow, ""), blueAway, yellowAtHome}
		penalty       = row{restart(PenaltyKick, Blue, ""), blueAtHome, yellowAway}
		theirFreeBall = row{restart(FreeBallLeftTop, Yellow, ""), blueAtHome, yellowAtHome}
		freeBall      = row{restart(FreeBallRightTop, Blue, ""), blueAway, yellowAtHome}
		outOfTheField = [2]float64{60, 95}
	)
	for name, c := range map[string]struct {
		row
		request, moved at
		ball           geom.Vec2
	}{
		"kick-off: no taker":               {row: kickOff, moved: at{1: {0, 12}}},
		"kick-off: lowest index takes it":  {row: kickOff, request: at{2: {-10, 0}, 3: {10, 15}}, moved: at{3: {32, 0}}},
		"kick-off: a corner in the circle": {row: kickOff, request: at{4: {28.5, 0}}},
		"kick-off: taker covers the ball":  {row: kickOff, request: at{3: {2, 2}}, moved: at{3: {0, 12}}},
		"kick-off: wrong half, out":        {row: kickOff, request: at{1: {10, 0}, 2: {3, 60}, 3: outOfTheField, 4: {60, 93}}, moved: at{2: {32, 0}, 3: {32, 15}}},
		"kick-off: stacked":                {row: kickOff, request: at{0: {42, 42}, 1: {42, 42}, 2: {42, 42}, 3: {42, 42}, 4: {42, 42}}, moved: at{0: {32, 0}, 1: {0, 12}, 2: {32, 15}, 3: {32, -15}}},
		"their kick-off: legal":            {row: theirKickOff, request: at{1: {4, 60}}},
		"their kick-off: faults":           {row: theirKickOff, request: at{1: {15, 0}, 2: {-40, 0}, 3: outOfTheField, 4: {102, 7}}, moved: at{1: {32, 0}, 2: {32, 15}, 3: {32, -15}, 0: {32, 30}}},

		"goal kick: either half":          {row: goalKick, request: at{1: {-40, 0}}},
		"goal kick: no keeper":            {row: goalKick, request: at{0: {50, 0}}, moved: at{0: {105, 0}}},
		"goal kick: keeper covers ball":   {row: goalKick, request: at{0: {100, 10}}, ball: geom.Vec2{X: 100, Y: 10}, moved: at{0: {105, 0}}},
		"goal kick: and on the first try": {row: goalKick, ball: geom.Vec2{X: 104, Y: 1}, moved: at{0: {105, -12}}},
		"goal kick: out, touching":        {row: goalKick, request: at{1: outOfTheField, 2: {95, 0}}, moved: at{1: {10, 0}, 2: {10, 15}}},
		"their goal kick: faults":         {row: theirGoalKick, request: at{1: {3, 70}, 2: outOfTheField, 3: {45, -75}, 4: {102, 7}}, moved: at{0: {10, 0}, 1: {10, 15}, 2: {10, -15}, 3: {10, 30}}},

		"their penalty: legal":            {row: theirPenalty},
		"their penalty: no keeper":        {row: theirPenalty, request: at{0: {50, 0}}, moved: at{0: {106, 0}}},
		"their penalty: keeper too near":  {row: theirPenalty, request: at{0: {100, 9}}, moved: at{0: {106, 9}}},
		"their penalty: keeper too deep":  {row: theirPenalty, request: at{0: {120, -9}}, moved: at{0: {106, -9}}},
		"their penalty: faults":           {row: theirPenalty, request: at{1: {-3, 80}, 2: {-60, 95}, 3: {-72, 80}}, moved: at{1: {-5, -5}, 2: {-5, -20}, 3: {-5, -35}}},
		"penalty: no taker":               {row: penalty, moved: at{1: {-50, 0}}},
		"penalty: taker covers the ball":  {row: penalty, request: at{2: {-72, 0}}, moved: at{2: {-50, 0}}},
		"penalty: a second in their half": {row: penalty, request: at{1: {-60, 5}, 2: {-60, 30}, 3: outOfTheField, 4: {45, -75}}, moved: at{2: {5, -6}, 3: {5, -16}, 4: {5, -26}}},
		"penalty: touching":               {row: penalty, request: at{1: {-60, 5}, 3: {70, -25}}, moved: at{2: {5, -6}}},

		"their free ball: no contestant":   {row: theirFreeBall, moved: at{1: {-25, 60}}},
		"their free ball: within 0.1":      {row: theirFreeBall, request: at{3: {-25.09, 60.09}}},
		"their free ball: faults":          {row: theirFreeBall, request: at{1: {3, 20}, 2: {-50, 20}, 3: outOfTheField, 4: {102, 7}}, moved: at{2: {-25, 60}, 0: {-80, -10}, 1: {10, 65}, 3: {-50, -10}}},
		"free ball: the keeper is exempt":  {row: freeBall, moved: at{1: {85, 60}}},
		"free ball: no keeper":             {row: freeBall, request: at{0: {50, -50}, 3: {20, 20}}, moved: at{0: {102.5, 0}, 3: {85, 60}}},
		"free ball: robot 0 is contestant": {row: freeBall, request: at{0: {50, 50}}, moved: at{0: {85, 60}, 1: {102.5, 0}}},
		"free ball: faults":                {row: freeBall, request: at{1: {85.05, 60}, 2: {50, 30}, 3: outOfTheField, 4: {-90, -25}}, moved: at{2: {10, -10}, 3: {-10, 65}, 4: {40, -10}}},
	} {
		m := NewMatch(DefaultSettings())
		m.Verdict = c.verdict
		put(m, Yellow, c.yellow)
		m.Place(&[2]PlacementRequest{{lineup(c.blue, c.request), c.ball}, {Robots: lineup(c.yellow)}})
		if got, want := m.Scene().Teams[Blue], lineup(c.blue, c.request, c.moved); got != want {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}

// With everybody out of the field, each team gets its fixed spots and first slots.
func TestSpotsAndSlotsOfBothColours(t *testing.T) {
	for _, c := range []struct {
		kick         Kick
		actor, first Colour
		ball         geom.Vec2
		blue, yellow at
	}{
		{PlaceKick, Yellow, Yellow, geom.Vec2{},
			at{0: {32, 0}, 1: {32, 15}, 2: {32, -15}, 3: {32, 30}, 4: {32, -30}}, at{0: {-32, 0}, 1: {0, 12}, 2: {-32, 15}, 3: {-32, -15}, 4: {-32, 30}}},
		{GoalKick, Blue, Blue, geom.Vec2{X: 98, Y: -20},
			at{0: {105, 0}, 1: {10, 0}, 2: {10, 15}, 3: {10, -15}, 4: {10, 30}}, at{0: {-10, 0}, 1: {-10, 15}, 2: {-10, -15}, 3: {-10, 30}, 4: {-10, -30}}},
		{GoalKick, Yellow, Yellow, geom.Vec2{X: -98, Y: 20},
			at{0: {10, 0}, 1: {10, 15}, 2: {10, -15}, 3: {10, 30}, 4: {10, -30}}, at{0: {-105, 0}, 1: {-10, 0}, 2: {-10, 15}, 3: {-10, -15}, 4: {-10, 30}}},
		{PenaltyKick, Blue, Yellow, geom.Vec2{X: -72.5},
			at{0: {5, -46}, 1: {-50, 0}, 2: {5, 6}, 3: {5, 16}, 4: {5, 26}}, at{0: {-106, 0}, 1: {5, -6}, 2: {5, -16}, 3: {5, -26}, 4: {5, -36}}},
		{PenaltyKick, Yellow, Blue, geom.Vec2{X: 72.5},
			at{0: {106, 0}, 1: {-5, -5}, 2: {-5, -20}, 3: {-5, -35}, 4: {-5, -50}}, at{0: {-5, -65}, 1: {50, 0}, 2: {-5, 5}, 3: {-5, 20}, 4: {-5, 35}}},
		{FreeBallRightTop, Blue, Yellow, geom.Vec2{X: 55, Y: 60},
			at{0: {102.5, 0}, 1: {85, 60}, 2: {70, -10}, 3: {-10, 80}, 4: {25, -10}}, at{0: {10, -10}, 1: {25, 60}, 2: {-10, 65}, 3: {40, -10}, 4: {-10, 35}}},
		{FreeBallRightBottom, Blue, Yellow, geom.Vec2{X: 55, Y: -60},
			at{0: {102.5, 0}, 1: {85, -60}, 2: {70, 10}, 3: {-10, -80}, 4: {25, 10}}, at{0: {10, 10}, 1: {25, -60}, 2: {-10, -65}, 3: {40, 10}, 4: {-10, -35}}},
		{FreeBallLeftTop, Yellow, Blue, geom.Vec2{X: -55, Y: 60},
			at{0: {-80, -10}, 1: {-25, 60}, 2: {10, 65}, 3: {-50, -10}, 4: {10, 35}}, at{0: {-102.5, 0}, 1: {-85, 60}, 2: {-20, -10}, 3: {10, 80}, 4: {-65, -10}}},
		{FreeBallLeftBottom, Yellow, Blue, geom.Vec2{X: -55, Y: -60},
			at{0: {-10, 10}, 1: {-25, -60}, 2: {10, -65}, 3: {-40, 10}, 4: {10, -35}}, at{0: {-102.5, 0}, 1: {-85, -60}, 2: {-70, 10}, 3: {10, -80}, 4: {-25, 10}}},
	} {
		m := NewMatch(DefaultSettings())
		m.Verdict = restart(c.kick, c.actor, "")
		far := PlacementRequest{lineup(at{0: {500, 0}, 1: {-500, 0}, 2: {0, 500}, 3: {1e30, 0}, 4: {500, 500}}), geom.Vec2{X: 50, Y: math.NaN()}}
		want := Scene{[2]Lineup{lineup(c.blue), lineup(c.yellow)}, c.ball}
		halfway := want
		halfway.Teams[c.first.Other()] = m.Scene().Teams[c.first.Other()]
		if got := m.Preview(far); got != halfway {
			t.Errorf("%+v shows the second placer\n got %v\nwant %v", m.Verdict, got, halfway)
		}
		verdict := m.Verdict
		m.Place(&[2]PlacementRequest{far, far})
		if m.Scene() != want {
			t.Errorf("%+v:\n got %v\nwant %v", verdict, m.Scene(), want)
		}
	}
}

func TestSlotsAvoidTheOtherTeamsOldPositions(t *testing.T) {
	m := NewMatch(DefaultSettings())
	put(m, Yellow, at{2: {33, 7}}) // blocks (32, 0), and just misses (32, 15)
	got := m.Preview(PlacementRequest{Robots: lineup(blueAtHome, at{4: {500, 0}})}).Teams[Blue][4]
	if got.Position() != (geom.Vec2{X: 32, Y: 15}) {
		t.Errorf("the robot went to %v", got)
	}
}

func TestMovedRobotKeepsItsRotationAndCountsAsUpright(t *testing.T) {
	m := NewMatch(DefaultSettings())
	request := PlacementRequest{Robots: lineup(blueAtHome, at{2: {500, 0}, 3: {40.5, 0}})}
	request.Robots[2].Theta = math.Pi / 4 // its corner reaches robot 3 from the first slot
	if got, want := m.Preview(request).Teams[Blue][2], (geom.Pose{X: 32, Theta: math.Pi / 4}); got != want {
		t.Errorf("the robot stands at %v, want %v", got, want)
	}
}

func TestGoalKickTakesTheActorsBall(t *testing.T) {
	m := NewMatch(DefaultSettings())
	m.Verdict = restart(GoalKick, Yellow, "")
	requests := stay(m)
	requests[Blue].Ball, requests[Yellow].Ball = geom.Vec2{X: -100, Y: -20}, geom.Vec2{X: -96, Y: 24}
	m.Place(requests)
	if m.World.Ball.Position != requests[Yellow].Ball {
		t.Errorf("the ball is at %v", m.World.Ball.Position)
	}
}
