package traffic

import (
	"testing"
	"time"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// BenchmarkObserve gives what measuring adds to the steps of 2,000 navigators on an open floor.
func BenchmarkObserve(b *testing.B) {
	floor, err := scene.FromTriangles("floor", scene.AppendBox(nil, geom.Vec3{Z: -0.1}, geom.Vec3{X: 200, Y: 200}))
	if err != nil {
		b.Fatal(err)
	}
	w, err := world.New(site.New(floor), world.Setup{Patrol: true}, 1)
	for i := 0; i < 2000 && err == nil; i++ {
		_, err = w.AddRobot(world.AddRobot{Pilot: pilot.NavigatorName})
	}
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	for range 500 { // until all have planned
		w.Step()
	}
	meter := NewMeter(w)
	var measuring time.Duration
	for b.Loop() {
		w.Step()
		began := time.Now()
		meter.Observe()
		measuring += time.Since(began)
	}
	b.ReportMetric(100*measuring.Seconds()/(b.Elapsed()-measuring).Seconds(), "%added")
}
