package replay

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/run/record"
)

// A fixture verifies for as long as its engine is ours. If this fails, the physics have
// changed: raise the engine's number, and leave the fixture as it is.
func checkVerifiesOrSaysWhy(t *testing.T, file []byte) {
	t.Helper()
	r := read(t, file)
	if !r.Finished || r.Altered != nil || r.Damage != nil {
		t.Errorf("finished %t, %v, %v", r.Finished, r.Altered, r.Damage)
	}
	if err := verify(r); err != nil && !strings.Contains(err.Error(), "another engine") && !strings.Contains(err.Error(), "MuJoCo") {
		t.Error(err)
	}
}

func TestTheVersion1FleetAlwaysPlays(t *testing.T) {
	file := fixture(t, "fleet-v1.mcap")
	checkVerifiesOrSaysWhy(t, file)
	for _, file := range [][]byte{file, fromAnotherEngine(t, file)} {
		f := openFleet(t, file)
		for !f.Ended() {
			must(t, f.Advance())
		}
		w := f.World()
		if at := w.RobotNamed("pusher").Pose; w.Time() != 5010*time.Millisecond || len(w.Robots()) != 2 || math.Hypot(at.X-0.9319, at.Y-0.1503) > 1e-3 {
			t.Errorf("it ends at %v with %d robots, and the pusher at %v", w.Time(), len(w.Robots()), at)
		}
	}
}

func openMatches(t testing.TB, file []byte) *Matches {
	m, err := OpenMatches(read(t, file), kinds)
	must(t, err)
	t.Cleanup(m.Close)
	return m
}

func TestTheVersion1MatchesAlwaysPlay(t *testing.T) {
	for name, want := range map[string]struct {
		matches     int
		clock, mode string
	}{
		"simuro-v1.mcap":   {2, "round 5", "match over"},
		"seedcup-v1.mcap":  {1, "round 100 of 100", "game over"},
		"soccer3d-v1.mcap": {1, "00:00", "BeforeKickOff"},
	} {
		file := fixture(t, name)
		checkVerifiesOrSaysWhy(t, file)
		ours, stored := openMatches(t, file), openMatches(t, fromAnotherEngine(t, file))
		for stored.upcoming != nil {
			must(t, stored.advance())
		}
		last := stored.game.Picture()
		if stored.recording.Matches != want.matches || last.Clock != want.clock || last.Mode != want.mode || len(last.Shapes) == 0 {
			t.Errorf("%s: %d matches end at %q in %q, with %d shapes", name, stored.recording.Matches, last.Clock, last.Mode, len(last.Shapes))
		}
		// Seeks, back and forth, show the same whether they are recomputed or not.
		for _, at := range []time.Duration{ours.recording.Duration, 0, ours.recording.Duration} {
			must(t, errors.Join(ours.MoveTo(at), stored.MoveTo(at)))
			if diff := cmp.Diff(ours.game.Picture().Sides, stored.game.Picture().Sides, cmpopts.EquateEmpty()); diff != "" || ours.game.Hash() != stored.game.Hash() {
				t.Errorf("%s at %v: %s", name, at, diff)
			}
		}
		if !reflect.DeepEqual(stored.game.Picture(), last) {
			t.Errorf("%s: a seek to the end shows another picture than playing to it", name)
		}
	}
}

func TestATamperedMatchNamesItsTick(t *testing.T) {
	file := fixture(t, "simuro-v1.mcap")
	if verify(read(t, file)) != nil {
		t.Skip("the fixture is of an earlier engine")
	}
	file = rewrite(t, file, editFirst("/turn", time.Second/2, drop))
	if difference, ok := errors.AsType[*Difference](verify(read(t, file))); !ok || difference.Tick != 33 {
		t.Errorf("got %v", difference)
	}
	m := openMatches(t, file)
	must(t, m.MoveTo(time.Second))
	if m.Inexact() == nil || len(m.game.Picture().Shapes) == 0 {
		t.Error("it does not play on from its pictures")
	}
}

// FuzzMessage changes one message of a fixture, and mends the checksums, which would
// stop nearly every change to a file's bytes.
func FuzzMessage(f *testing.F) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	files := [][]byte{fixture(f, "fleet-v1.mcap"), fixture(f, "simuro-v1.mcap"), fixture(f, "seedcup-v1.mcap")}
	files = append(files, fromAnotherEngine(f, files[0]), fromAnotherEngine(f, files[1]))
	for which, file := range files {
		seen := map[string]bool{}
		rewrite(f, file, func(r mcap.Record) {
			if m, ok := r.(*mcap.Message); ok && (!seen[m.Topic] || m.Topic == "/input") {
				seen[m.Topic] = true
				f.Add(uint8(which), m.Topic, int64(m.Time), m.Data)
			}
		})
	}
	f.Fuzz(func(t *testing.T, which uint8, topic string, at int64, data []byte) {
		file := rewrite(t, files[int(which)%len(files)], editFirst(topic, time.Duration(at), func([]byte) []byte { return data }))
		r, err := record.Read(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		if r.Altered != nil && verify(r) == nil {
			t.Error("an altered file verifies")
		}
		if fleet, err := OpenFleet(r); err == nil {
			defer fleet.Close()
			_ = fleet.MoveTo(time.Duration(at) + time.Second) // it may fail, but not panic or hang
		} else if matches, err := OpenMatches(r, kinds); err == nil {
			defer matches.Close()
			if matches.MoveTo(time.Duration(at)) == nil {
				matches.game.Picture()
			}
		}
	})
}

// FuzzOrder puts a recording's first messages in any order, at any times.
func FuzzOrder(f *testing.F) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	var starts [][]mcap.Message
	for _, file := range [][]byte{fixture(f, "seedcup-v1.mcap"), fromAnotherEngine(f, fixture(f, "simuro-v1.mcap"))} {
		var messages []mcap.Message
		var order []byte
		rewrite(f, file, func(r mcap.Record) {
			if m, ok := r.(*mcap.Message); ok && len(messages) < 16 {
				order, messages = append(order, byte(len(messages)), 0), append(messages, *m)
			}
		})
		f.Add(uint8(len(starts)), order)
		starts = append(starts, messages)
	}
	f.Fuzz(func(t *testing.T, which uint8, order []byte) {
		var file bytes.Buffer
		w, messages := mcap.NewWriter(&file, "", ""), starts[int(which)%len(starts)]
		w.AddMetadata(mcap.Metadata{Name: "paddock", Pairs: map[string]string{"format": "1"}})
		for ; len(order) >= 2; order = order[2:] {
			m := messages[int(order[0])%len(messages)]
			w.AddMessage(w.AddChannel(mcap.Channel{Topic: m.Topic}), m.Time+uint64(int8(order[1]))*uint64(time.Second), m.Data)
		}
		must(t, w.Close())
		r, err := record.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
		if err != nil {
			return
		}
		if verify(r) == nil {
			t.Error("a file with no seal verifies")
		}
		if matches, err := OpenMatches(r, kinds); err == nil {
			defer matches.Close()
			for _, at := range []time.Duration{r.Duration, r.Duration / 2} {
				if matches.MoveTo(at) == nil {
					matches.game.Picture()
				}
			}
		}
	})
}
