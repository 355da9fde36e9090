package simuro

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"log/slog"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/geom"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// recorder keeps a match in memory, so that it can be replayed.
type recorder struct {
	setup  []byte
	inputs [][]byte
	hashes []uint64
	game   contest.Game
	calls  map[string]int // restarts by reason
}

func (r *recorder) Begin(_ contest.Kind, setup []byte, g contest.Game) {
	*r = recorder{setup: setup, game: g, calls: map[string]int{}}
}

func (r *recorder) Stepped(input []byte, g contest.Game) {
	r.inputs, r.hashes = append(r.inputs, bytes.Clone(input)), append(r.hashes, g.Hash())
	if verdict := g.(*game).match.Verdict; verdict.Action == rules.Restart {
		r.calls[verdict.Reason]++
	}
}

func (r *recorder) verify(t *testing.T) {
	t.Helper()
	replay, err := Kind.Open(r.setup)
	if err != nil {
		t.Fatal(err)
	}
	for i, input := range r.inputs {
		if err := replay.Step(input); err != nil || replay.Hash() != r.hashes[i] {
			t.Fatalf("the replay departs at step %d: %v", i+1, err)
		}
	}
	if !reflect.DeepEqual(replay.Picture(), r.game.Picture()) || replay.Time() != r.game.Time() {
		t.Error("the replay ends on another picture or time")
	}
}

func shortMatch(blue, yellow string, halfTicks int) Config {
	config := Config{Addresses: [2]string{blue, yellow}, Timeout: testenv.Timeout, Rules: rules.DefaultSettings()}
	config.Rules.HalfTicks, config.Rules.OvertimeTicks, config.Rules.ShootoutRounds = halfTicks, 1, 10
	return config
}

func play(t testing.TB, config Config, seed uint64, watchers ...contest.Watcher) contest.Result {
	t.Helper()
	pairing, err := NewPairing(config)
	if err != nil {
		t.Fatal(err)
	}
	defer pairing.Close()
	result, err := pairing.Play(t.Context(), &contest.Host{Clock: clock.New(clock.Max), Watchers: watchers}, contest.Match{Number: 1, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// outsider serves a strategy over UDP for so many datagrams, and returns its address.
// Its placements are random, as are its wheels and resets if it is wild.
func outsider(t *testing.T, wild bool, datagrams int) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	random := rand.New(rand.NewPCG(3, 4))
	message := func(tag byte, body []byte) []byte { return append([]byte{tag, byte(len(body))}, body...) }
	pair := func(most float32) (out []byte) {
		for _, tag := range []byte{0x0d, 0x15} {
			out = binary.LittleEndian.AppendUint32(append(out, tag), math.Float32bits(2*most*(random.Float32()-0.5)))
		}
		return out
	}
	go func() {
		request := make([]byte, 1024)
		for range datagrams {
			_, from, err := conn.ReadFrom(request)
			if err != nil {
				return
			}
			var payload []byte
			switch method := request[23] >> 3; {
			case method == 3 && wild:
				payload = slices.Concat(message(0x0a, pair(200)), bytes.Repeat(message(0x0a, pair(200)), 4))
				if random.IntN(100) == 0 {
					payload = append(payload, message(0x12, []byte{8, 1})...)
				}
			case method == 3:
				payload = bytes.Repeat(message(0x0a, nil), 5)
			case method == 4:
				for range 5 {
					payload = append(payload, message(0x0a, message(0x0a, pair(130)))...)
				}
				payload = message(0x0a, payload)
			}
			_, _ = conn.WriteTo(slices.Concat(request[:20], []byte{1, byte(len(payload)), 0}, payload), from)
		}
	}()
	return conn.LocalAddr().String()
}

func TestSeedDecidesABuiltinMatch(t *testing.T) {
	var first, again, other recorder
	config := shortMatch(Builtin, Builtin, 300)
	play(t, config, 1, &first)
	play(t, config, 1, &again)
	play(t, config, 2, &other)
	if !slices.Equal(first.hashes, again.hashes) || first.game.Hash() == other.game.Hash() {
		t.Error("one seed must give one match, and another seed another")
	}
	first.verify(t)
}

func TestMatchWithOutsideStrategiesReplays(t *testing.T) {
	var r recorder
	config := shortMatch(outsider(t, true, math.MaxInt), outsider(t, true, math.MaxInt), 400)
	config.Rules.HonourReset = true
	play(t, config, 1, &r)
	if r.calls["a strategy asked for a reset"] == 0 {
		t.Errorf("no reset among %v", r.calls)
	}
	r.verify(t)
}

func TestForfeitReplays(t *testing.T) {
	var r recorder
	config := shortMatch(Builtin, outsider(t, true, 50), 400)
	config.Timeout = time.Second
	if result := play(t, config, 1, &r); !result.Entries[1].Forfeit || !result.Entries[0].Won {
		t.Errorf("the result is %+v", result)
	}
	r.verify(t)
}

func TestWholeMatchOfRealStrategiesReplays(t *testing.T) {
	blue, yellow, given := strings.Cut(os.Getenv("SIMURO_ADDRESSES"), ",")
	if !given {
		t.Skip("set SIMURO_ADDRESSES to the HOST:PORT,HOST:PORT of two running strategies")
	}
	var r recorder
	result := play(t, Config{[2]string{blue, yellow}, testenv.Timeout, rules.DefaultSettings()}, 1, &r)
	t.Logf("%+v after %d ticks, with the restarts %v", result, len(r.inputs), r.calls)
	r.verify(t)
}

func TestBuiltinTeamBeatsOneThatStandsStill(t *testing.T) {
	for _, delay := range []int{1, 4} {
		config := shortMatch(Builtin, outsider(t, false, math.MaxInt), 1500)
		config.Rules.CommandDelay = delay
		if entries := play(t, config, 1).Entries; entries[0].Score < entries[1].Score+3 {
			t.Errorf("with a delay of %d the result is %+v", delay, entries)
		}
	}
}

func TestBuiltinTeamTakesAShootoutFairly(t *testing.T) {
	var r recorder
	play(t, shortMatch(Builtin, Builtin, 1), 1, &r)
	goals, misses := r.calls["goal"], r.calls["no goal: time is up"]
	if goals == 0 || misses == 0 || goals+misses != r.game.(*game).match.Attempts {
		t.Errorf("the attempts ended %v", r.calls)
	}
}

// randomInput returns a valid input for the next step.
func randomInput(g *game, random *rand.Rand) []byte {
	var t turn
	t.numbers(g.match.Verdict.Action, func(value *float32) { *value = float32(random.IntN(11)*25 - 125) })
	return t.appendTo(nil, g.match.Verdict.Action)
}

// The hash is the same on every processor. When a change moves it, raise Kind.Engine.
func TestEngineIsPinned(t *testing.T) {
	g, random := newGame(setup{Rules: shortMatch("", "", 1000).Rules}), rand.New(rand.NewPCG(1, 1))
	for !g.over() {
		if err := g.Step(randomInput(g, random)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := g.Hash(), map[int]uint64{1: 0xfcc4577a9f40b066}[Kind.Engine]; got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestPictureShowsTheMatch(t *testing.T) {
	g, random := newGame(setup{Names: [2]string{"A", "B"}, Rules: rules.DefaultSettings()}), rand.New(rand.NewPCG(1, 1))
	_ = g.Step(randomInput(g, random))
	g.match.World.Ball.Position.X = -118
	for range 2 {
		_ = g.Step(randomInput(g, random))
	}
	frame := g.Picture()
	if frame.Clock != "05:00" || frame.Mode != "first half" || frame.Sides[1].Name != "A" || frame.Sides[1].Score != 1 ||
		frame.Calls[1].Text != "goal; B takes the kick-off" || len(frame.Shapes) != 3*10+1 {
		t.Errorf("the frame is %+v", frame)
	}
	if _, err := json.Marshal(g.Field()); err != nil {
		t.Error(err)
	}
}

func TestDamagedSetupIsRefused(t *testing.T) {
	for encoded, want := range map[string]string{
		`{`: "damaged", `{"version":2}`: "version 2", `{"version":1,"rules":{"command_delay":-1}}`: "command-delay",
	} {
		if _, err := Kind.Open([]byte(encoded)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v", encoded, err)
		}
	}
}

func FuzzStep(f *testing.F) {
	s := setup{Rules: rules.DefaultSettings()}
	f.Add(randomInput(newGame(s), rand.New(rand.NewPCG(1, 1))), bytes.Repeat([]byte{0x42, 3}, 41)[1:])
	f.Add([]byte("\x04gone"), []byte{})
	f.Fuzz(func(t *testing.T, placement, wheels []byte) {
		g := newGame(s)
		for range 12 {
			input, before := wheels, g.Hash()
			if g.match.Verdict.Action == rules.Restart {
				input = placement
			}
			if err := g.Step(input); err != nil && g.Hash() != before {
				t.Fatalf("a refused input changed the match: %v", err)
			}
		}
		checkScene(t, g)
	})
}

// FuzzMatch plays a short match to its end. The script's bytes stand for the numbers that the
// strategies give, over and over, so that every input is well formed and the referee is reached.
func FuzzMatch(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for _, delay := range []int{0, 4, rules.MaxCommandDelay} {
		settings := rules.Settings{CommandDelay: delay, HonourReset: delay == 4, HalfTicks: 40, OvertimeTicks: 9, AttemptTicks: 9, ShootoutRounds: 5}
		encoded, _ := json.Marshal(setup{Version: setupVersion, Names: [2]string{"A", "B"}, Rules: settings})
		script := make([]byte, 97)
		_, _ = random.Read(script)
		f.Add(encoded, script)
		f.Add(encoded, []byte{0})
		f.Add(encoded, []byte{104, 0, 90, 127, 128})
	}
	f.Fuzz(func(t *testing.T, encoded, script []byte) {
		opened, err := Kind.Open(encoded)
		if err != nil || len(script) == 0 {
			return
		}
		g, at := opened.(*game), 0
		for !g.over() && g.match.Tick < 200 {
			var next turn
			next.instructions[rules.Blue].Reset = script[at%len(script)] == 1
			next.numbers(g.match.Verdict.Action, func(value *float32) {
				*value = float32(int8(script[at%len(script)]))
				at++
				if *value == math.MinInt8 {
					*value = -math.MaxFloat32
				}
			})
			if err := g.Step(next.appendTo(nil, g.match.Verdict.Action)); err != nil {
				t.Fatal(err)
			}
			checkScene(t, g)
		}
		if _, err := json.Marshal([]any{g.Picture(), g.result()}); err != nil {
			t.Fatal(err)
		}
	})
}

func checkScene(t *testing.T, g *game) {
	scene := g.match.Scene()
	for _, pose := range slices.Concat(scene.Teams[0][:], scene.Teams[1][:], []geom.Pose{{X: scene.Ball.X, Y: scene.Ball.Y}}) {
		if !(math.Abs(pose.X) < 130 && math.Abs(pose.Y) < 96 && math.Abs(pose.Theta) <= math.Pi) {
			t.Fatalf("tick %d: a robot or the ball is at %v", g.match.Tick, pose)
		}
	}
}

func BenchmarkWholeMatch(b *testing.B) {
	config := Config{[2]string{Builtin, Builtin}, time.Second, rules.DefaultSettings()}
	for seed := uint64(1); b.Loop(); seed++ {
		play(b, config, seed)
	}
}
