package robotfile

import (
	"cmp"
	"math"
	"slices"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

const (
	// maxTriangles is of a robot's collision geometry, counting every copy.
	maxTriangles = 2_000_000
	// maxExtent (m) is how far a part may lie from the root. A robot in millimetres is past it.
	maxExtent = 50
	// A footprint may be this many metres wider than the geometry, for a disc or for fewer corners.
	discSlack, cornerSlack = 0.012, 0.004
	maxCorners             = 24
)

// outline is a link's collision geometry, in the root's frame.
type outline struct {
	hull        []geom.Vec2
	bottom, top float64
}

func (b *builder) readOutlines() {
	mesher, total := sdf.NewMesher(b.files, maxTriangles), 0
	var missing resource.Missing
	b.outlines = map[string]*outline{}
	for _, link := range b.physical.Links {
		o, points := &outline{bottom: math.Inf(1), top: math.Inf(-1)}, map[geom.Vec2]bool{}
		for _, shape := range link.Collisions {
			solid, err := mesher.Solid(shape.Geometry)
			b.Fail(missing.Note(err))
			total += len(solid.Triangles)
			if total > maxTriangles {
				b.Fail(shape.Geometry.Errorf("the robot's collision geometry is %w", scene.TooLarge("triangles", maxTriangles)))
			}
			if b.Err != nil {
				return
			}
			pose := link.Pose.Mul(shape.Pose.Mul(solid.Placement))
			for i := range 3 * len(solid.Triangles) {
				p := pose.Point(solid.Triangles[i/3][i%3].Vec3())
				if !(p.Len() <= maxExtent) {
					b.Fail(shape.Geometry.Errorf("it reaches %.4g m from the robot's root, and the limit is %d; if it is in millimetres, give it a scale of 0.001", p.Len(), maxExtent))
					return
				}
				// Rounding to half millimetres bounds the corners that a hull can have.
				points[geom.Vec2{X: math.Round(p.X*2000)/2000 + 0, Y: math.Round(p.Y*2000)/2000 + 0}] = true
				o.bottom, o.top = min(o.bottom, p.Z), max(o.top, p.Z)
			}
		}
		for p := range points {
			o.hull = append(o.hull, p)
		}
		if o.hull = convexHull(o.hull); len(o.hull) > 0 {
			b.outlines[link.Name] = o
		}
	}
	if len(missing) > 0 {
		b.Fail(b.physical.Element.Errorf("%w", missing))
	} else if len(b.outlines) == 0 {
		b.Fail(b.physical.Element.Errorf("the robot has no collision geometry, from which its footprint would come; give a link a <collision>"))
	}
}

// lowest returns the height, in the root's frame, of the robot's lowest point.
func (b *builder) lowest() float64 {
	bottom := math.Inf(1)
	for _, o := range b.outlines {
		bottom = min(bottom, o.bottom)
	}
	return bottom
}

// readBody takes the convex hull of all links, seen from above.
func (b *builder) readBody() {
	var points []geom.Vec2
	top := math.Inf(-1)
	for _, o := range b.outlines {
		points, top = append(points, o.hull...), max(top, o.top)
	}
	hull := convexHull(points)
	// Each height costs a floor plan, so heights are whole centimetres.
	body := model.Body{Polygon: hull, Height: max(math.Ceil(geom.Mul(top+b.lift, 100)-0.01)/100, 0.03)}
	inner := math.Inf(1)
	for i := range hull {
		inner = min(inner, geom.Edge(hull, i).Distance(geom.Vec2{}))
	}
	if outer := body.BoundingRadius(); outer-inner <= min(discSlack, outer/10) && geom.Inside(hull, geom.Vec2{}) {
		body.Radius, body.Polygon = math.Round(outer*1000)/1000, nil
	} else {
		body.Polygon = widenToFewerCorners(hull)
	}
	b.m.Body = body
}

// convexHull returns its corners counter-clockwise, by Andrew's monotone chain. It reorders the points.
func convexHull(points []geom.Vec2) []geom.Vec2 {
	slices.SortFunc(points, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	points = slices.Compact(points)
	if len(points) < 3 {
		return points
	}
	var hull []geom.Vec2
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for n := len(hull); n >= start+2 && hull[n-1].Sub(hull[n-2]).Cross(p.Sub(hull[n-2])) <= 1e-12; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}

// widenToFewerCorners drops sides of a convex polygon by letting their neighbours meet, so that it only ever grows.
func widenToFewerCorners(hull []geom.Vec2) []geom.Vec2 {
	// excess (m) bounds how far each corner lies outside the true hull.
	corners, excess := slices.Clone(hull), make([]float64, len(hull))
	for n := len(corners); n > 4; n-- {
		best, least, meeting := -1, math.Inf(1), geom.Vec2{}
		for i := range n {
			side, before, after := geom.Edge(corners, i), geom.Edge(corners, (i+n-1)%n), geom.Edge(corners, (i+1)%n)
			in, out := before.B.Sub(before.A), after.B.Sub(after.A)
			if turn := in.Cross(out); turn > 1e-12 {
				p := side.A.Add(in.Scale(side.B.Sub(side.A).Cross(out) / turn))
				if cost := side.Distance(p) + max(excess[i], excess[(i+1)%n]); cost < least {
					best, least, meeting = i, cost, p
				}
			}
		}
		if best < 0 || least > cornerSlack && n <= maxCorners {
			break
		}
		next := (best + 1) % n
		corners[best], excess[best] = meeting, least
		corners, excess = slices.Delete(corners, next, next+1), slices.Delete(excess, next, next+1)
	}
	return corners
}
