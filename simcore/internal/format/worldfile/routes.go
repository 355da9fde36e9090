package worldfile

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

// routeSpacing (m) is the farthest that a corner of a body moves between two tests against the map.
const routeSpacing = 0.05

// CheckRoutes reports, with its line, the first vehicle whose whole body would hit the map of a
// world that the file made. A world itself checks only a strip along the route, so that it accepts all that
// earlier releases did.
func (f *File) CheckRoutes(w *world.World) error {
	for i, at := range f.things {
		thing := f.Setup.Things[i]
		if thing.Kind != world.Vehicle || len(thing.Route) < 2 {
			continue
		}
		check := routeCheck{plan: w.RoutePlan(&thing), body: thing.Body, boundingRadius: thing.Body.BoundingRadius()}
		if pose, found := check.firstContact(thing.Route); found {
			return at.Errorf("its body meets the map at (%.2f, %.2f), where it also needs room to turn on the spot; move the route, or make the body smaller", pose.X, pose.Y)
		}
	}
	return nil
}

// routeCheck tests one body against the map.
type routeCheck struct {
	plan           *floorplan.Plan
	body           model.Body
	boundingRadius float64
	edges          []geom.Segment
}

// firstContact follows a vehicle round its route: along each leg, and through the turn at its end.
func (c *routeCheck) firstContact(route []geom.Vec2) (pose geom.Pose, found bool) {
	route = slices.Compact(slices.Clone(route))
	if len(route) > 1 && route[0] == route[len(route)-1] {
		route = route[1:]
	}
	heading := func(leg geom.Segment) float64 { return geom.Atan2(leg.B.Y-leg.A.Y, leg.B.X-leg.A.X) }
	for i := range route {
		leg := geom.Edge(route, i)
		way, theta := leg.B.Sub(leg.A), heading(leg)
		for done := 0.0; done < way.Len(); done += routeSpacing {
			at := leg.A.Add(way.Scale(done / way.Len()))
			pose = geom.Pose{X: at.X, Y: at.Y, Theta: theta}
			if c.collides(pose) {
				return pose, true
			}
		}
		turn := geom.WrapAngle(heading(geom.Edge(route, (i+1)%len(route))) - theta)
		for done := 0.0; done <= math.Abs(turn); done += routeSpacing / c.boundingRadius {
			pose = geom.Pose{X: leg.B.X, Y: leg.B.Y, Theta: theta + math.Copysign(done, turn)}
			if c.collides(pose) {
				return pose, true
			}
		}
	}
	return pose, false
}

func (c *routeCheck) collides(pose geom.Pose) bool {
	if c.plan = c.plan.Successor(pose.Position()); c.plan.Clearance(pose.Position()) > c.boundingRadius {
		return false
	}
	c.edges = c.plan.NearSolid(c.edges[:0], pose.Position(), c.boundingRadius)
	if len(c.body.Polygon) == 0 {
		return len(c.edges) > 0
	}
	sin, cos := geom.SinCos(-pose.Theta)
	return slices.ContainsFunc(c.edges, func(edge geom.Segment) bool {
		local := geom.Segment{A: edge.A.Sub(pose.Position()).Rotate(sin, cos), B: edge.B.Sub(pose.Position()).Rotate(sin, cos)}
		for i := range c.body.Polygon {
			if geom.Edge(c.body.Polygon, i).Touches(local) {
				return true
			}
		}
		return geom.Inside(c.body.Polygon, local.A)
	})
}
