package seedcup

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/seedcup/rules"
	"paddock/simcore/internal/contest/seedcup/wire"
	"paddock/simcore/internal/serve/clock"
)

// recorder is a Watcher that keeps the latest match.
type recorder struct {
	kind   contest.Kind
	setup  []byte
	inputs [][]byte
	hashes []uint64
	game   contest.Game
}

func (w *recorder) Begin(kind contest.Kind, setup []byte, game contest.Game) {
	*w = recorder{kind: kind, setup: bytes.Clone(setup), hashes: []uint64{game.Hash()}, game: game}
}

func (w *recorder) Stepped(input []byte, game contest.Game) {
	w.inputs, w.hashes = append(w.inputs, bytes.Clone(input)), append(w.hashes, game.Hash())
}

func (w *recorder) verify(t *testing.T) {
	t.Helper()
	game, err := w.kind.Open(w.setup)
	if err != nil {
		t.Fatal(err)
	}
	hashes := []uint64{game.Hash()}
	for _, input := range w.inputs {
		if err := game.Step(input); err != nil {
			t.Fatal(err)
		}
		hashes = append(hashes, game.Hash())
	}
	if !slices.Equal(hashes, w.hashes) || !reflect.DeepEqual(game.Picture(), w.game.Picture()) || game.Time() != w.game.Time() {
		t.Error("the replay differs from the match")
	}
}

func botMatch(t testing.TB, stage string, seed uint64) *recorder {
	config, _ := Preset(stage)
	config.ResultPath, config.MaxRound = "", 150
	server, err := Listen("", config, Options{Bots: config.Players, Lockstep: true})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close(t.Context())
	recorded := new(recorder)
	host := &contest.Host{Clock: clock.New(clock.Max), Watchers: []contest.Watcher{recorded}}
	if _, err := server.Play(t.Context(), host, contest.Match{Number: 1, Seed: seed}); err != nil {
		t.Fatal(err)
	}
	return recorded
}

func TestBotMatchesAreSeededAndReplay(t *testing.T) {
	first := botMatch(t, "duel", 1)
	first.verify(t)
	if !slices.Equal(first.hashes, botMatch(t, "duel", 1).hashes) {
		t.Error("one seed gave two matches")
	}
	if first.hashes[0] == botMatch(t, "duel", 2).hashes[0] {
		t.Error("two seeds gave one board")
	}
}

func TestPictureShowsTheMatchInsideTheField(t *testing.T) {
	game := botMatch(t, "four", 1).game
	field, frame := game.Field(), game.Picture()
	if frame.Mode != "game over" || len(frame.Sides) != 4 || frame.Sides[1].Name != "builtin (2)" || len(frame.Calls) != maxCalls {
		t.Errorf("got %s, %+v, %+v", frame.Mode, frame.Sides, frame.Calls)
	}
	outside := func(s picture.Shape) bool {
		return s.At[0] < field.Min[0] || s.At[0] > field.Max[0] || s.At[1] < field.Min[1] || s.At[1] > field.Max[1]
	}
	if slices.ContainsFunc(append(field.Shapes, frame.Shapes...), outside) {
		t.Error("a shape lies outside the view")
	}
}

// FuzzReplay checks that a damaged setup gives errors, never a crash.
func FuzzReplay(f *testing.F) {
	for _, file := range []string{`{"map_size": 5}`, `{"map_size": 7, "player_num": 4, "mud_random": 75}`, smallGame} {
		config, _ := Preset("")
		if _, err := config.parse([]byte(file)); err != nil {
			f.Fatal(err)
		}
		entrants := []rules.Entrant{{Name: "ann", Start: 1}, {Name: "ann"}, {Start: 2}, {Start: 3}}[:config.Players]
		sound, _ := json.Marshal(setup{Version: setupVersion, Seed: 9, Settings: config.Settings, Entrants: entrants, FirstIDs: rules.IDs{Player: 2}})
		f.Add(sound, []byte{0, 5, 1, 2, 0, 200})
		f.Add(sound, []byte{4, 1})
	}
	f.Add([]byte(`{"version":1}`), []byte{0})
	f.Fuzz(func(t *testing.T, setup, input []byte) {
		game, err := Kind.Open(setup)
		if err != nil {
			return
		}
		for round := 0; round < 10 && game.Step(input) == nil; round++ {
			game.Hash()
		}
		if _, err := json.Marshal([]any{game.Field(), game.Picture()}); err != nil || game.Time() < 0 {
			t.Fatal(err, game.Time())
		}
	})
}

// itemMap has every item beside a start, so that a few actions reach every rule.
const itemMap = `[["0","g","a","f","1"], ["b","9","_","9","g"], ["_","_","6","_","_"], ["d","9","_","9","a"], ["2","c","6","e","3"]]`

// FuzzPlay plays a script, in which each byte is a seat and an action or else the end of a round.
// The encoder that follows the game must always agree with a new one, which writes every cell.
func FuzzPlay(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for seed := range uint64(20) {
		script := make([]byte, 400)
		_, _ = random.Read(script)
		f.Add(seed, script)
	}
	f.Fuzz(func(t *testing.T, seed uint64, script []byte) {
		config, _ := Preset("")
		board := []string{`"custom_map": ` + itemMap, `"map_size": 7, "potion_probability": 100`}[seed%2]
		if _, err := config.parse([]byte(`{"player_num": 4, "player_hp": 3, "shield_time": 3, "bomb_time": 3, ` + board + `}`)); err != nil {
			t.Fatal(err)
		}
		g, err := setup{Version: setupVersion, Seed: seed, Settings: config.Settings, Entrants: []rules.Entrant{{}, {Start: 1}, {Start: 2}, {Start: 3}}}.open()
		if err != nil {
			t.Fatal(err)
		}
		var input []byte
		following := wire.NewEncoder(g.state)
		for _, b := range script {
			if action := b % 8; action <= 6 {
				input = append(input, b/8%4, action)
				continue
			}
			if err := g.Step(input); err != nil || g.state.Over() {
				break
			}
			input = input[:0]
			checkBoard(t, g.state)
			receiver := g.state.Players[b/8%4]
			if got, want := following.Map(receiver), wire.NewEncoder(g.state).Map(receiver); !bytes.Equal(got, want) {
				t.Fatalf("round %d:\n got %q\nwant %q", g.state.Round, got, want)
			}
		}
		g.Picture()
	})
}

func checkBoard(t *testing.T, s *rules.State) {
	bombs := map[*rules.Player]int{}
	for _, bomb := range s.Bombs {
		bombs[bomb.Owner]++
		if s.At(bomb.At).Bomb != bomb || s.At(bomb.At).Block != rules.NoBlock {
			t.Fatalf("round %d: bomb %+v is in cell %+v", s.Round, bomb, s.At(bomb.At))
		}
	}
	for _, p := range s.Players {
		if p.BombsOut != bombs[p] || p.BombsOut > p.MaxBombs || p.HP < 0 || s.At(p.At).Block != rules.NoBlock {
			t.Fatalf("round %d: player %+v has %d bombs out, in cell %+v", s.Round, p, bombs[p], s.At(p.At))
		}
	}
}

// BenchmarkRound is a 15 x 15 round without the sockets: rules and both players' packets, over whole games.
func BenchmarkRound(b *testing.B) {
	recorded := botMatch(b, "duel", 1)
	var (
		g       *game
		encoder *wire.Encoder
	)
	for b.Loop() {
		if g == nil || g.state.Over() {
			opened, _ := Kind.Open(recorded.setup)
			g = opened.(*game)
			encoder = wire.NewEncoder(g.state)
		}
		if err := g.Step(recorded.inputs[g.state.Round]); err != nil {
			b.Fatal(err)
		}
		for _, p := range g.state.Players {
			encoder.Map(p)
		}
	}
}
