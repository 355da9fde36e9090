package geom

// Edge returns the side of a closed polygon that starts at corner i.
func Edge(polygon []Vec2, i int) Segment {
	if i == len(polygon)-1 {
		return Segment{polygon[i], polygon[0]}
	}
	return Segment{polygon[i], polygon[i+1]}
}

// Inside reports whether p lies within a simple polygon of either winding.
func Inside(polygon []Vec2, p Vec2) bool {
	inside := false
	for i := range polygon {
		edge := Edge(polygon, i)
		if rises := edge.B.Y > p.Y; rises != (edge.A.Y > p.Y) && rises == (edge.side(p) > 0) {
			inside = !inside
		}
	}
	return inside
}

// Touches reports whether two segments share a point.
func (s Segment) Touches(o Segment) bool {
	// The box test also settles segments that lie on one line.
	if max(s.A.X, s.B.X) < min(o.A.X, o.B.X) || max(o.A.X, o.B.X) < min(s.A.X, s.B.X) ||
		max(s.A.Y, s.B.Y) < min(o.A.Y, o.B.Y) || max(o.A.Y, o.B.Y) < min(s.A.Y, s.B.Y) {
		return false
	}
	return Mul(s.side(o.A), s.side(o.B)) <= 0 && Mul(o.side(s.A), o.side(s.B)) <= 0
}

// side is positive for a point to the left of s.
func (s Segment) side(p Vec2) float64 { return s.B.Sub(s.A).Cross(p.Sub(s.A)) }

// Bounds returns opposite corners of the axis-aligned bounding box of the points.
func Bounds(points []Vec2) (least, most Vec2) {
	for i, p := range points {
		if i == 0 {
			least, most = p, p
		}
		least, most = Vec2{X: min(least.X, p.X), Y: min(least.Y, p.Y)}, Vec2{X: max(most.X, p.X), Y: max(most.Y, p.Y)}
	}
	return least, most
}
