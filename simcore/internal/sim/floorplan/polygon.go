package floorplan

import "paddock/simcore/internal/sim/geom"

// A triangle cut by two planes has at most five corners. Each side adds at most
// two, which is the bound that holds even when corners lie on the planes.
const maxCorners = 6

// polygon is a convex piece of a triangle, seen from above.
type polygon struct {
	points [maxCorners]geom.Vec2
	count  int
}

func (p *polygon) corners() []geom.Vec2 { return p.points[:p.count] }

func heights(t *geom.Triangle) (low, high float64) {
	return float64(min(t[0][2], t[1][2], t[2][2])), float64(max(t[0][2], t[1][2], t[2][2]))
}

// clip sets p to the part of t that lies between two heights, which may be equal.
func (p *polygon) clip(t *geom.Triangle, bottom, top float64) {
	p.count = 0
	for i := range t {
		a, b := t[i].Vec3(), t[(i+1)%3].Vec3()
		// Cutting from the lower end gives both faces of a shared side the same point.
		low, high := a, b
		if a.Z > b.Z {
			low, high = b, a
		}
		if high.Z < bottom || low.Z > top {
			continue
		}
		for _, end := range [2]geom.Vec3{a, b} {
			point := end.XY()
			if z := min(max(end.Z, bottom), top); z != end.Z {
				point = low.XY().Add(high.XY().Sub(low.XY()).Scale((z - low.Z) / (high.Z - low.Z)))
			}
			if p.count == 0 || (point != p.points[p.count-1] && point != p.points[0]) {
				p.points[p.count] = point
				p.count++
			}
		}
	}
}

// doubleArea is positive if the corners run counter-clockwise.
func (p *polygon) doubleArea() (sum float64) {
	for i := 2; i < p.count; i++ {
		sum += p.points[i-1].Sub(p.points[0]).Cross(p.points[i].Sub(p.points[0]))
	}
	return sum
}

// span returns the segment between the two corners that are furthest apart.
func (p *polygon) span() geom.Segment {
	longest, length2 := geom.Segment{A: p.points[0], B: p.points[0]}, 0.0
	for i, a := range p.corners() {
		for _, b := range p.points[:i] {
			if d := b.Sub(a); d.Dot(d) > length2 {
				longest, length2 = geom.Segment{A: a, B: b}, d.Dot(d)
			}
		}
	}
	return longest
}

// contains reports whether a point is inside the polygon or on its border.
func (p *polygon) contains(at geom.Vec2) bool {
	var left, right bool
	for i, a := range p.corners() {
		side := p.points[(i+1)%p.count].Sub(a).Cross(at.Sub(a))
		left, right = left || side > 0, right || side < 0
	}
	return left != right
}

// crosses reports whether two segments cut through each other or one ends on the other.
func crosses(s, t geom.Segment) bool {
	straddles := func(s, t geom.Segment) bool {
		along := s.B.Sub(s.A)
		a, b := along.Cross(t.A.Sub(s.A)), along.Cross(t.B.Sub(s.A))
		return min(a, b) <= 0 && max(a, b) >= 0 && a != b
	}
	return straddles(s, t) && straddles(t, s)
}
