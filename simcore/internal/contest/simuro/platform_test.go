package simuro

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/serve/clock"
)

// spy is a strategy that writes down its calls. It drives robot 0 and places its
// robots in a row.
type spy struct {
	name   string
	log    *[]string
	fields map[int32]v5rpc.Field
	failAt int32
}

func (s *spy) note(format string, args ...any) {
	*s.log = append(*s.log, s.name+":"+fmt.Sprintf(format, args...))
}

func (s *spy) TeamInfo(context.Context) (v5rpc.TeamInfo, error) { return v5rpc.TeamInfo{}, nil }

func (s *spy) Event(_ context.Context, e v5rpc.Event) error {
	if e.Type == v5rpc.JudgeResult {
		s.note("judge(%d,%s)", e.Result, []string{"self", "opponent"}[e.Offensive])
	} else {
		s.note("%s", []string{"", "start", "stop", "first", "second", "overtime", "shootout"}[e.Type])
	}
	return nil
}

func (s *spy) Instruction(_ context.Context, field *v5rpc.Field) (v5rpc.Instruction, error) {
	s.note("play%d", field.Tick)
	s.fields[field.Tick] = *field
	if field.Tick == s.failAt {
		return v5rpc.Instruction{}, errors.New("no reply")
	}
	return v5rpc.Instruction{Wheels: [5]v5rpc.Wheel{{Left: 200, Right: -7}}}, nil
}

func (s *spy) Placement(_ context.Context, field *v5rpc.Field) (p v5rpc.Placement, _ error) {
	s.note("place%d", field.Tick)
	s.fields[field.Tick] = *field
	for i := range p.Robots {
		p.Robots[i] = v5rpc.Robot{Position: v5rpc.Vector{X: 60, Y: float32(10 + 15*i)}, Rotation: 30}
	}
	return p, nil
}

// spyOn plays a very short match between the spies A, who begins as blue, and B.
func spyOn(t *testing.T, failAt int32) (g *game, a, b *spy, log []string) {
	a = &spy{name: "A", log: &log, fields: map[int32]v5rpc.Field{}}
	b = &spy{name: "B", log: &log, fields: map[int32]v5rpc.Field{}, failAt: failAt}
	settings := rules.Settings{HalfTicks: 3, OvertimeTicks: 2, AttemptTicks: 1, ShootoutRounds: 5}
	g = newGame(setup{Names: [2]string{"A", "B"}, Rules: settings})
	p := platform{host: &contest.Host{Clock: clock.New(clock.Max)}, game: g, strategies: [2]strategy{a, b}}
	p.host.Begin(Kind, nil, g)
	if err := p.play(t.Context()); err != nil {
		t.Fatal(err)
	}
	return g, a, b, log
}

func TestOrderOfCalls(t *testing.T) {
	_, _, _, log := spyOn(t, 0)
	want := strings.Fields(`
		A:start B:start A:first B:first
		A:judge(0,self) B:judge(0,opponent) A:place1 B:place1 A:play2 B:play2 A:play3 B:play3
		B:second A:second
		B:judge(0,self) A:judge(0,opponent) B:place5 A:place5 B:play6 A:play6 B:play7 A:play7
		B:overtime A:overtime
		B:judge(0,self) A:judge(0,opponent) B:place9 A:place9 B:play10 A:play10
		B:shootout A:shootout
		B:judge(2,self) A:judge(2,opponent) A:place12 B:place12 B:play13 A:play13
		B:judge(2,opponent) A:judge(2,self) B:place14 A:place14 B:play15 A:play15`)
	if diff := cmp.Diff(want, log[:len(want)]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(strings.Fields("A:place32 B:place32 B:stop A:stop"), log[len(log)-4:]); diff != "" {
		t.Error(diff)
	}
}

func TestEachStrategySeesItselfAsBlue(t *testing.T) {
	_, a, b, _ := spyOn(t, 0)
	robot := func(x, y, rotation float32) v5rpc.Robot {
		return v5rpc.Robot{Position: v5rpc.Vector{X: x, Y: y}, Rotation: rotation}
	}
	for name, pair := range map[string][2]any{
		"the first placer's own keeper":       {a.fields[1].Self[0], robot(102.5, 0, -90)},
		"the first placer's opponent":         {a.fields[1].Opponents[1], robot(-81.2, 48, 0)},
		"the second placer's old position":    {b.fields[1].Self[1], robot(81.2, -48, 180)},
		"the second placer's corrected rival": {b.fields[1].Opponents[1], robot(0, -12, -150)},
		"yellow's own placement":              {b.fields[2].Self[2], robot(60, 40, 30)},
		"yellow's placement as blue sees it":  {a.fields[2].Opponents[2], robot(-60, -40, -150)},
		"wheels after a placement":            {b.fields[2].Self[0].Wheel, v5rpc.Wheel{}},
		"own wheels, clamped":                 {b.fields[3].Self[0].Wheel, v5rpc.Wheel{Left: 125, Right: -7}},
		"opponents' wheels":                   {b.fields[3].Opponents[0].Wheel, v5rpc.Wheel{}},
		"a faster left wheel turns clockwise": {b.fields[3].Self[0].Rotation < 25, true},
		"a penalty as its taker sees it":      {b.fields[13].Ball, v5rpc.Vector{X: -72.5}},
		"a penalty as its defender sees it":   {a.fields[13].Ball, v5rpc.Vector{X: 72.5}},
		"a free ball as yellow hears of it": {
			judgeResultFor(rules.Yellow, rules.Verdict{Kick: rules.FreeBallRightTop}),
			v5rpc.Event{Result: v5rpc.FreeKickLeftBot, Offensive: v5rpc.Opponent},
		},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestForfeitFollowsTheTeamThroughTheSwap(t *testing.T) {
	g, _, _, log := spyOn(t, 6)
	want := contest.Result{
		Entries: []contest.Entry{{Name: "A", Side: "blue", Won: true}, {Name: "B", Side: "yellow", Forfeit: true}},
		Note:    "no reply",
	}
	if diff := cmp.Diff(want, g.result()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"B:play6", "A:stop"}, log[len(log)-2:]); diff != "" {
		t.Error(diff)
	}
	if calls := g.Picture().Calls; calls[len(calls)-1].Text != "B forfeits: no reply" {
		t.Errorf("the calls are %v", calls)
	}
}
