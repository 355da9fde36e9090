package sdf

import (
	"cmp"
	"slices"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/geom"
)

// maxPolylineSteps bounds the work on all of a document's polylines to about a second.
const maxPolylineSteps = 100_000_000

// extrude raises closed outlines to the height of the first. One that lies within another is a hole.
func (m *Mesher) extrude(n *xmlfile.Numbers, polylines []*xmlfile.Element) (triangles []geom.Triangle) {
	height := float32(n.Float(polylines[0].Child("height"), 1))
	var edges []geom.Segment
	var levels []float64
	for _, polyline := range polylines {
		var outline []geom.Vec2
		for _, point := range polyline.All("point") {
			v := n.Floats(point, 0, 0)
			outline, levels = append(outline, geom.Vec2{X: v[0], Y: v[1]}), append(levels, v[1])
		}
		for i := range outline {
			if edge := geom.Edge(outline, i); edge.A != edge.B {
				edges = append(edges, edge)
			}
		}
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	m.steps += len(edges) * len(levels)
	if m.steps > maxPolylineSteps {
		n.Fail(polylines[0].Errorf("the polylines have too many points; export them as a mesh"))
	}
	at := func(p geom.Vec2, z float32) geom.Vertex { return geom.Vertex{float32(p.X), float32(p.Y), z} }
	quad := func(a, b, c, d geom.Vertex) {
		if m.hold(n, 2, polylines[0]) {
			triangles = append(triangles, geom.Triangle{a, b, c}, geom.Triangle{a, c, d})
		}
	}
	for _, e := range edges {
		quad(at(e.A, 0), at(e.B, 0), at(e.B, height), at(e.A, height))
	}
	// Between two levels that have no corner between them, the inside is a row of trapezoids.
	for i := 1; i < len(levels) && n.Err == nil; i++ {
		sides := crossings(edges, levels[i-1], levels[i])
		for k := 1; k < len(sides) && n.Err == nil; k += 2 {
			left, right := sides[k-1], sides[k]
			quad(at(left.A, height), at(right.A, height), at(right.B, height), at(left.B, height))
			quad(at(left.B, 0), at(right.B, 0), at(right.A, 0), at(left.A, 0))
		}
	}
	return triangles
}

// crossings returns, from left to right, the parts of the edges that lead from one y up to another.
func crossings(edges []geom.Segment, low, high float64) (parts []geom.Segment) {
	for _, e := range edges {
		if min(e.A.Y, e.B.Y) <= low && max(e.A.Y, e.B.Y) >= high {
			at := func(y float64) geom.Vec2 {
				return geom.Vec2{X: e.A.X + geom.Mul(e.B.X-e.A.X, (y-e.A.Y)/(e.B.Y-e.A.Y)), Y: y}
			}
			parts = append(parts, geom.Segment{A: at(low), B: at(high)})
		}
	}
	slices.SortFunc(parts, func(a, b geom.Segment) int { return cmp.Compare(a.A.X+a.B.X, b.A.X+b.B.X) })
	return parts
}
