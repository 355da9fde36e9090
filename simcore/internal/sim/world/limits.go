package world

import (
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/site"
)

// Limits on what a world is made from, which bound the work of making it.
const (
	MaxModels = 256
	// maxHeights counts those of models, people and vehicles. Each needs a floor plan of its own.
	maxHeights = 64
	// maxRouteLength (m) is of all routes together, each piece of which is checked against the map.
	maxRouteLength = 2_000_000
)

// checkLimits looks at the things of a setup or a snapshot, before any work is done for them.
func (s *Setup) checkLimits(things []ThingSpec) error {
	if len(s.Models) > MaxModels {
		return Refuse(ErrLimit, "there are %d robot models, and the limit is %d", len(s.Models), MaxModels)
	}
	heights := map[floorplan.Body]bool{}
	for _, m := range s.Models {
		heights[site.BodyOf(m)] = true
	}
	length := 0.0
	if s.Crowd > 0 {
		heights[floorplan.DefaultBody(DefaultPerson().Body.Height)], length = true, float64(2*longestWalk*min(s.Crowd, MaxThings))
	}
	for i, thing := range things {
		if len(thing.Route) > 0 {
			heights[floorplan.DefaultBody(thing.Body.Height)] = true
		}
		if thing.IsLoad() && len(s.Models) > 0 {
			heights[ladenBody(s.Models[0], thing.Body.Height)] = true
		}
		// Samples get closer with the body. One that is too small to be valid is refused later.
		weight := max(1, DefaultPerson().Body.Radius/max(thing.Body.BoundingRadius(), 0.01))
		for k := range thing.Route {
			leg := geom.Edge(thing.Route, k)
			length += geom.Mul(leg.B.Sub(leg.A).Len(), weight)
		}
		switch {
		case i == MaxThings:
			return &ThingError{i, Refuse(ErrLimit, "the world has its limit of %d boxes, people, vehicles and doors", MaxThings)}
		case len(heights) > maxHeights && (len(thing.Route) > 0 || thing.IsLoad()):
			return &ThingError{i, tooManyHeights()}
		case !(length <= maxRouteLength):
			return &ThingError{i, Refuse(ErrLimit, "the routes together are past the limit of %d km, in which those of bodies under 0.5 m wide count for more: shorten them", maxRouteLength/1000)}
		}
	}
	if len(heights) > maxHeights {
		return tooManyHeights()
	}
	return nil
}

func tooManyHeights() error {
	return Refuse(ErrLimit, "models, loads, people and vehicles are past the limit of %d different heights, steps and slopes: round them to 5 cm", maxHeights)
}
