package rules

import (
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

var (
	left1, left2, left3 = ID{Left, 1}, ID{Left, 2}, ID{Left, 3}
	right1, right2      = ID{Right, 1}, ID{Right, 2}
)

// match is a pitch without physics, on the 55 x 36 m field.
type match struct {
	*Referee
	t       *testing.T
	ball    geom.Vec3
	players []Player
}

func newMatch(t *testing.T, options Options) *match {
	options.Book, options.Field = books["ssim"], fields["fifa7vs7"]
	m := &match{t: t}
	for _, id := range []ID{left1, left2, left3, right1, right2} {
		m.players = append(m.players, Player{ID: id, Pos: geom.Vec3{X: id.Side.Sign() * 10, Y: float64(id.Number), Z: 0.65}})
	}
	m.Referee = NewReferee(options, m)
	return m
}

// playing returns a match whose ball has been dropped on the centre spot.
func playing(t *testing.T, fouls bool) *match {
	m := newMatch(t, Options{Fouls: fouls})
	m.DropBall()
	m.run(1)
	return m
}

func (m *match) Ball() geom.Vec3        { return m.ball }
func (m *match) Players() []Player      { return m.players }
func (m *match) PlaceBall(at geom.Vec2) { m.ball = geom.Vec3{X: at.X, Y: at.Y, Z: BallRadius} }

func (m *match) PlacePlayer(id ID, at geom.Pose) { m.put(id, at.X, at.Y) }

func (m *match) player(id ID) *Player {
	return &m.players[slices.IndexFunc(m.players, func(p Player) bool { return p.ID == id })]
}

func (m *match) put(id ID, x, y float64) {
	*m.player(id) = Player{ID: id, Pos: geom.Vec3{X: x, Y: y, Z: 0.65}}
}

func (m *match) run(cycles int) {
	for range cycles {
		m.Judge()
	}
}

// touch lasts two cycles, and is followed by one without contact.
func (m *match) touch(id ID) {
	m.player(id).Touching = true
	m.run(2)
	m.player(id).Touching = false
	m.run(1)
}

func (m *match) roll(x, y float64) {
	m.PlaceBall(geom.Vec2{X: x, Y: y})
	m.run(1)
}

func (m *match) expect(mode string, x, y float64) {
	m.t.Helper()
	if m.Mode.String() != mode || m.ball.X != x || m.ball.Y != y {
		m.t.Fatalf("%v with the ball at %v, want %s at %v, %v", m.Mode, m.ball, mode, x, y)
	}
}

func (m *match) expectAt(id ID, x, y float64) {
	m.t.Helper()
	if at := m.player(id).Pos; at.X != x || at.Y != y {
		m.t.Fatalf("%v is at %v, want %v, %v", id, at, x, y)
	}
}

// lasts checks that the present mode, entered in the latest cycle, shows in that many perceptions.
func (m *match) lasts(cycles int) {
	m.t.Helper()
	mode, shown := m.Mode, 0
	for ; m.Mode == mode && shown <= cycles; shown++ {
		m.run(1)
	}
	if shown != cycles {
		m.t.Fatalf("%v lasted %d cycles, want %d", mode, shown, cycles)
	}
}

func (m *match) expectCall(want string) {
	m.t.Helper()
	if !slices.ContainsFunc(m.Calls(), func(c Call) bool { return c.Text([2]string{"Blue", "Red"}) == want }) {
		m.t.Fatalf("no call reads %q: %+v", want, m.Calls())
	}
}
