package world

import (
	"runtime"
	"slices"
	"testing"

	"paddock/simcore/internal/run/bench/scenegen"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// openWorld makes a world with a 2D and a 3D lidar, people and a patrol, and runs it for a scan.
func openWorld(t testing.TB, s *site.Site, seed uint64) uint64 {
	w, err := New(s, Setup{Seed: seed, Noise: true, Models: model.Presets(), Crowd: 3, Patrol: true}, 1)
	must(t, err)
	defer w.Close()
	for _, name := range []string{"default", "default_vlp16"} {
		_, err := w.AddRobot(AddRobot{Model: name})
		must(t, err)
	}
	run(w, 0.1)
	return w.Hash()
}

func TestWorldsShareASiteAndLeaveItAsItWas(t *testing.T) {
	openWorld(t, warehouse, 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	second := openWorld(t, warehouse, 2)
	runtime.ReadMemStats(&after)
	if alone := openWorld(t, site.New(scene.Builtin()), 2); second != alone {
		t.Errorf("the hash is %x on a used site, and %x on a new one", second, alone)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1e6 {
		t.Errorf("the second world allocated %d bytes, so it made something of the site again", allocated)
	}
}

func TestEverySubscriberHearsUntilItCancels(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	var heard []string
	var cancel func()
	cancel = w.Subscribe(func(e Event) { heard = append(heard, "once "+e.Robot.Name); cancel() })
	w.Subscribe(func(e Event) { heard = append(heard, "always "+e.Robot.Name) })
	addAt(t, w, "", 0, 0, 0)
	addAt(t, w, "", 1, 0, 0)
	if want := []string{"once robot_1", "always robot_1", "always robot_2"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q", heard)
	}
}

func BenchmarkSecondWorldOnAMillionTriangles(b *testing.B) {
	triangles, err := scenegen.Generate("depot", 1_000_000, 1)
	must(b, err)
	depot, err := floorplan.NewMap("depot", triangles)
	must(b, err)
	shared := site.New(depot)
	openWorld(b, shared, 1)
	b.ReportAllocs()
	for seed := uint64(2); b.Loop(); seed++ {
		openWorld(b, shared, seed)
	}
}
