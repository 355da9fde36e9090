package replay

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

func ticks(n int) time.Duration { return time.Duration(n) * world.Tick }

func openFleet(t testing.TB, file []byte) *Fleet {
	f, err := OpenFleet(read(t, file))
	must(t, err)
	t.Cleanup(f.Close)
	return f
}

func TestSeeksGiveTheLiveStates(t *testing.T) {
	file, moments := scriptedRun(t)
	must(t, verify(read(t, file)))
	f := openFleet(t, file)
	for _, tick := range []int{1250, 0, 799, 800, 1000, 113, 999, scriptTicks - 1} {
		must(t, f.MoveTo(ticks(tick)))
		first := f.World().Hash()
		must(t, f.Advance())
		if first != moments[tick].hash || f.World().Hash() != moments[tick+1].hash || f.Position() != ticks(tick+1) || f.Inexact() != nil {
			t.Errorf("tick %d is not as it was: at %v, %v", tick, f.Position(), f.Inexact())
		}
	}
	state := f.State()
	if !f.Ended() || state.Duration != 13 || len(state.Marks) == 0 || !strings.Contains(state.Marks[0].Text, "pusher") {
		t.Errorf("the timeline is %+v", state)
	}
}

func TestTheTimelineMarksAnEarlyEnd(t *testing.T) {
	file, _ := scriptedRun(t)
	for size, early := range map[int]bool{len(file): false, len(file) - 10: true} {
		state := openFleet(t, file[:size]).State()
		if last := state.Marks[len(state.Marks)-1]; (last.Time == state.Duration && strings.Contains(last.Text, "ends here")) != early {
			t.Errorf("with %d of %d bytes, the last mark is %+v", size, len(file), last)
		}
	}
}

func checkPoses(t *testing.T, w *world.World, want world.Snapshot) {
	t.Helper()
	near := func(a, b geom.Pose) bool { return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y)+math.Abs(a.Theta-b.Theta) < 1e-5 }
	got := w.Snapshot()
	if got.Tick != want.Tick || len(got.Robots) != len(want.Robots) || len(got.Things) != len(want.Things) {
		t.Fatalf("step %d is %+v, want %+v", want.Steps, got, want)
	}
	for i, r := range got.Robots {
		if live := want.Robots[i]; r.Name != live.Name || !near(r.Pose, live.Pose) || r.Parked != live.Parked || (r.Goal == nil) != (live.Goal == nil) {
			t.Fatalf("at step %d a robot is %+v, want %+v", want.Steps, r, live)
		}
	}
	for i, thing := range got.Things {
		if !near(thing.Now, want.Things[i].Now) {
			t.Fatalf("at step %d %s is at %v, want %v", want.Steps, thing.Name, thing.Now, want.Things[i].Now)
		}
	}
}

func TestAnotherEnginesFilePlaysFromItsPoses(t *testing.T) {
	file, moments := scriptedRun(t)
	// With no commands left, only the poses can move the robots as they went.
	file = rewrite(t, fromAnotherEngine(t, file), func(r mcap.Record) { editFirst("/commands", 0, drop)(r) })
	if err := verify(read(t, file)); err == nil || !strings.Contains(err.Error(), "another engine") {
		t.Errorf("verifying gives %v", err)
	}
	f := openFleet(t, file)
	for tick := 1; tick <= scriptTicks; tick++ {
		f.World().Robots()[0].Listen = world.ListenToSensors
		must(t, f.Advance())
		if tick%10 == 0 {
			checkPoses(t, f.World(), moments[tick].snapshot)
		}
	}
	if scans := f.World().Totals().Scans; scans < 120 {
		t.Errorf("13 s gave %d scans", scans)
	}
	for _, tick := range []int{450, 1200, 0, 810} {
		must(t, f.MoveTo(ticks(tick)))
		checkPoses(t, f.World(), moments[tick].snapshot)
	}
}

func TestARunThatDiffersPlaysOnFromItsPoses(t *testing.T) {
	file, moments := scriptedRun(t)
	f := openFleet(t, rewrite(t, file, editFirst("/input", ticks(113), drop)))
	for range 300 {
		must(t, f.Advance())
	}
	checkPoses(t, f.World(), moments[300].snapshot)
	if f.Inexact() == nil {
		t.Error("the difference went unnoticed")
	}
}

func TestTamperingFailsThoughTheChecksumsAreRight(t *testing.T) {
	file, _ := scriptedRun(t)
	must(t, verify(read(t, rewrite(t, file, func(mcap.Record) {}))))
	const sealOnly, someTick = -1, -2
	for name, c := range map[string]struct {
		edit func(mcap.Record)
		tick int64
	}{
		"a command's last bit": {editFirst("/commands", ticks(300), flip(4)), 307},
		"a command's robot":    {editFirst("/commands", ticks(300), flip(2)), 307},
		"a lost command":       {editFirst("/commands", ticks(20), drop), 27},
		"a lost join":          {editFirst("/input", ticks(100), drop), 113},
		"a hash":               {editFirst("/tick", ticks(1234), flip(20)), 1234},
		"a pose":               {editFirst("/poses", ticks(640), flip(1)), 640},
		"a keyframe":           {editFirst("/keyframe", ticks(1), replace(`"last_id":3`, `"last_id":4`)), 1000},
		"a roster":             {editFirst("/roster", ticks(100), replace("guest", "ghost")), 120},
		"the seed":             {editFirst("/opening", 0, replace(`"seed":7`, `"seed":8`)), someTick},
		"a lidar's name":       {editFirst("/opening", 0, replace(`base_scan`, `base_scam`)), sealOnly},
		"a mark":               {editFirst("/mark", 0, drop), sealOnly},
		"all seals":            {func(r mcap.Record) { editFirst("/seal", 0, drop)(r) }, sealOnly},
		"the end": {func(r mcap.Record) {
			if m, ok := r.(*mcap.Message); ok && m.Topic == "/seal" && m.Data[0] == 1 {
				m.Data = nil
			}
		}, sealOnly},
	} {
		err := verify(read(t, rewrite(t, file, c.edit)))
		difference, differs := errors.AsType[*Difference](err)
		caught := differs && (c.tick == someTick || c.tick == difference.Tick)
		if c.tick == sealOnly {
			caught = err != nil && strings.Contains(err.Error(), "seal")
		}
		if !caught {
			t.Errorf("%s: got %v, want tick %d", name, err, c.tick)
		}
	}
}

func TestAKeyframeThatCouldHangIsRefused(t *testing.T) {
	file := rewrite(t, fixture(t, "fleet-v1.mcap"), editFirst("/keyframe", 0, replace(`"wheels":{"linear":0`, `"wheels":{"linear":1e18`)))
	if _, err := OpenFleet(read(t, file)); err == nil || !strings.Contains(err.Error(), "faster than") {
		t.Errorf("got %v", err)
	}
}
