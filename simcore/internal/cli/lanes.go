package cli

import (
	"fmt"
	"log/slog"
	"sync/atomic"

	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// logBlockedLanes warns, once for a site, of lanes that the default model cannot travel.
func logBlockedLanes(w *world.World) {
	type logged struct{}
	setup := w.Setup()
	if setup.Lanes.IsZero() || !site.Derive(w.Site(), logged{}, func() *atomic.Bool { return new(atomic.Bool) }).CompareAndSwap(false, true) {
		return
	}
	if blocked := w.BlockedLanes(); len(blocked) > 0 {
		first := blocked[0]
		slog.Warn("the map leaves no room on some lanes; check that they were drawn for this map and this robot",
			"model", setup.Models[0].Name, "edges", fmt.Sprintf("%d of %d", len(blocked), len(setup.Lanes.Edges)),
			"first", setup.Lanes.Describe(first.Edge), "at", fmt.Sprintf("%.2f,%.2f", first.At.X, first.At.Y), "storey", first.At.Level)
	}
}
