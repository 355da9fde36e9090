package world

import (
	"iter"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Mover is a robot, or else a person or vehicle.
type Mover struct {
	Robot *Robot
	Thing *Thing
}

// Name returns its own.
func (m Mover) Name() string {
	if m.Robot != nil {
		return m.Robot.Name
	}
	return m.Thing.Name
}

// MoversNear yields, in no fixed order, those whose bodies are less than limit from a robot's,
// each with the gap in metres. The loop must ask the world nothing else.
func (w *World) MoversNear(r *Robot, limit float64) iter.Seq2[Mover, float64] {
	return func(yield func(Mover, float64) bool) {
		body := &r.collider.footprint
		for _, other := range w.near(body.at, body.boundingRadius+limit, &r.collider) {
			if !other.mobile() || body.apart(&other.footprint) {
				continue
			}
			gap := math.Inf(1)
			if len(other.corners) == 0 {
				gap = body.distance(other.at) - other.boundingRadius
			}
			for i := range other.corners {
				gap = min(gap, body.gap(geom.Edge(other.corners, i)))
			}
			if gap < limit && !yield(Mover{other.robot, other.thing}, max(gap, 0)) {
				return
			}
		}
	}
}
