package navigator

import (
	"math"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
)

// frame converts between the world and a robot at one pose.
type frame struct {
	origin   geom.Vec2
	sin, cos float64
}

func newFrame(pose geom.Pose) frame {
	sin, cos := geom.SinCos(pose.Theta)
	return frame{pose.Position(), sin, cos}
}

func (f frame) local(at geom.Vec2) geom.Vec2 { return at.Sub(f.origin).Rotate(-f.sin, f.cos) }
func (f frame) world(at geom.Vec2) geom.Vec2 { return at.Rotate(f.sin, f.cos).Add(f.origin) }

// footprint is the body seen from above: a polygon if it has corners, else a disc.
type footprint struct {
	radius  float64
	polygon []geom.Vec2
}

func newFootprint(body *simproto.Body) footprint {
	f := footprint{radius: body.Radius}
	for _, corner := range body.Polygon {
		f.polygon = append(f.polygon, geom.Vec2{X: corner.X, Y: corner.Y})
	}
	return f
}

// clearance returns the distance from the body at a pose to the nearest point. It is negative if one is inside.
func (f footprint) clearance(pose geom.Pose, points []geom.Vec2) float64 {
	least, frame := math.Inf(1), newFrame(pose)
	for _, point := range points {
		at := frame.local(point)
		gap := at.Len() - f.radius
		if len(f.polygon) > 0 && gap < least {
			gap = math.Inf(1)
			for i := range f.polygon {
				gap = min(gap, geom.Edge(f.polygon, i).Distance(at))
			}
			if geom.Inside(f.polygon, at) {
				gap = -gap
			}
		}
		least = min(least, gap)
	}
	return least
}
