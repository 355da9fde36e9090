package rules

import (
	"math"
	"testing"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

func TestIncapable(t *testing.T) {
	type spell struct {
		height float64
		cycles int
	}
	for name, c := range map[string]struct {
		fouls     bool
		player    ID
		y         float64
		spells    []spell
		penalised bool
	}{
		"lying for 15 s":        {true, left2, 0, []spell{{0.1, 750}}, false},
		"lying for longer":      {true, left2, 0, []spell{{0.1, 1}, {0.2, 750}}, true},
		"without the setting":   {false, left2, 0, []spell{{0.1, 2000}}, false},
		"beside the field":      {true, left2, 18.2, []spell{{0.1, 2000}}, false},
		"rising in between":     {true, left2, 0, []spell{{0.1, 700}, {0.3, 1}, {0.1, 700}}, false},
		"rising too briefly":    {true, left2, 0, []spell{{0.2, 800}, {0.3, 24}, {0.2, 701}}, true},
		"rising for long":       {true, left2, 0, []spell{{0.2, 800}, {0.3, 25}, {0.2, 1500}}, false},
		"the goalie for 30 s":   {true, left1, 0, []spell{{0.1, 1500}}, false},
		"the goalie for longer": {true, left1, 0, []spell{{0.1, 1501}}, true},
	} {
		m := playing(t, c.fouls)
		for _, s := range c.spells {
			m.player(c.player).Pos = geom.Vec3{X: -10, Y: c.y, Z: s.height}
			m.run(s.cycles)
		}
		if penalised := m.player(c.player).Pos.Y == 21; penalised != c.penalised {
			t.Errorf("%s: penalised is %v", name, penalised)
		}
	}
}

func TestTheThirdDefenderInIsPenalised(t *testing.T) {
	m := playing(t, true)
	m.put(left1, -26, 0)
	m.put(left3, -26, 1)
	m.put(right1, -26, 2)
	m.run(20)
	m.put(left2, -24, 0)
	m.run(4)
	m.expectAt(left2, -24, 0)
	m.run(20)
	m.expectAt(left2, -2, 21)
	m.expectAt(left3, -26, 1)
	m.expectCall("Illegal defence: Blue 2")
}

func TestHandBall(t *testing.T) {
	for _, c := range []struct {
		fouls  bool
		player ID
		x      float64
		mode   string
	}{
		{false, left2, -20, "PlayOn"}, {true, left2, -20, "direct_free_kick_right"},
		{true, left1, -20, "PlayOn"}, {true, left1, -18, "direct_free_kick_right"}, {true, right1, -20, "direct_free_kick_left"},
	} {
		m := playing(t, c.fouls)
		m.player(c.player).Handling = true
		m.roll(c.x, 0)
		m.expect(c.mode, c.x, 0)
		m.player(c.player).Handling = false
		m.roll(-28, 0)
		m.expect("Goal_Right", -28, 0)
	}
}

func TestExtendedArms(t *testing.T) {
	posture := func(height float64, turn spatial.Quat) Posture {
		torso := space.Pose{Pos: geom.Vec3{Z: height}, Rot: turn}
		head := space.Solid{Size: [3]float64{0.08}, Pose: space.At(0, 0, 0.3)}.On(torso)
		return Posture{torso, head, head.Pos.Z}
	}
	upright := posture(0.8, space.Yaw(math.Pi/2))
	onFront, onSide := posture(0.1, spatial.Quat{1, 0, 1, 0}.Unit()), posture(0.1, spatial.Quat{1, 1, 0, 0}.Unit())
	for _, c := range []struct {
		posture Posture
		local   geom.Vec3
		want    bool
	}{
		{upright, geom.Vec3{X: 0.16, Y: 0.24, Z: 0.37}, false}, {upright, geom.Vec3{X: -0.17}, true},
		{upright, geom.Vec3{Y: -0.26}, true}, {upright, geom.Vec3{Z: 0.39}, true},
		{onFront, geom.Vec3{Y: 0.4, Z: 0.5}, false}, {onFront, geom.Vec3{X: -0.21}, true},
		{onSide, geom.Vec3{X: 0.4}, false}, {onSide, geom.Vec3{Z: 0.39}, true},
	} {
		if got := c.posture.Extended(c.posture.Torso.Apply(c.local)); got != c.want {
			t.Errorf("%+v: extended is %v", c, got)
		}
	}
}
