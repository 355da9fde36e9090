package floorplan

import (
	"fmt"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// CheckStoreys refuses levels, each with a map of its own, of which one stands up through the open floor of
// another. Lidars there would see walls that no body meets, and that the level's export lacks.
func CheckStoreys(storeys []*scene.Map) error {
	for i, upper := range storeys {
		for _, lower := range storeys[:i] {
			if at, found := intrusion(lower, upper); found {
				_, top := scene.Bounds(lower.Seen())
				return fmt.Errorf("%s is %.2f m high, and at (%.2f, %.2f) stands up through the floor of %s, which is only %.2f m above it; give the levels heights that far apart, or cut the map down",
					lower.Name, top.Z-lower.Floor, at.X, at.Y, upper.Name, upper.Floor-lower.Floor)
			}
		}
	}
	return nil
}

// intrusion returns a point of the upper map's open floor at which the lower map rises out of it.
func intrusion(lower, upper *scene.Map) (geom.Vec2, bool) {
	// In metres: the heights of lidars, how near to the upper map's own walls nothing counts, and the spacing of the points tried.
	const lowest, highest, margin, spacing = 0.05, 2, 0.1, 0.25
	edges, _ := obstacleEdges(lower.Seen(), upper.Floor+lowest, upper.Floor+highest)
	if len(edges) == 0 {
		return geom.Vec2{}, false
	}
	plan := New(upper, 0.4)
	known := plan.Grid(0)
	for _, e := range edges {
		along := e.B.Sub(e.A)
		steps := int(along.Len()/spacing) + 1
		for k := range steps {
			at := e.A.Add(along.Scale((float64(k) + 0.5) / float64(steps))).Add(lower.Offset)
			if known.At(at) == scene.Free && plan.Clearance(at) > margin {
				return at, true
			}
		}
	}
	return geom.Vec2{}, false
}
