package world

import (
	"testing"
	"time"

	"paddock/simcore/internal/run/bench/scenegen"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

// BenchmarkSweeping runs 20 robots with a vlp16 in a million triangles. Its lidars sweep in one world and not in another, which take turns.
func BenchmarkSweeping(b *testing.B) {
	triangles, err := scenegen.Generate("depot", 1_000_000, 1)
	must(b, err)
	floor, err := floorplan.NewMap("depot", triangles)
	must(b, err)
	depot, worlds := site.New(floor), [2]*World{}
	for i, sweep := range []model.Sweep{model.Instant, model.Clockwise} {
		lidar, _ := model.LidarPreset("vlp16")
		lidar.Sweep = sweep
		worlds[i], err = New(depot, Setup{Noise: true, Models: []*model.Model{variant("default", func(m *model.Model) { m.Lidars = []model.Lidar{lidar} })}}, 1)
		must(b, err)
		defer worlds[i].Close()
		for range 20 {
			r, err := worlds[i].AddRobot(AddRobot{})
			must(b, err)
			r.Listen = ListenToSensors
		}
	}
	var least [2]time.Duration
	for b.Loop() {
		for i, w := range worlds {
			start := time.Now()
			for range ticksPerSecond / 10 {
				for _, r := range w.robots {
					r.obey(geom.Twist{Linear: 0.2, Angular: 1})
				}
				w.Step()
			}
			if took := time.Since(start); least[i] == 0 || took < least[i] {
				least[i] = took
			}
		}
	}
	b.ReportMetric(float64(least[0].Microseconds())/20, "µs/scan")
	b.ReportMetric(float64(least[1])/float64(least[0]), "times-as-long-sweeping")
}
