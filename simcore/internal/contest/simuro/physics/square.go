package physics

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Square is an oriented square.
type Square struct {
	Centre geom.Vec2
	Axis   geom.Vec2 // the unit normal of one side
	Half   float64   // half the length of a side
}

// Direction returns the unit vector of a heading.
func Direction(heading float64) geom.Vec2 {
	sin, cos := geom.SinCos(heading)
	return geom.Vec2{X: cos, Y: sin}
}

// leftOf turns v a quarter counter-clockwise.
func leftOf(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: -v.Y, Y: v.X} }

// Corners returns the corners, counter-clockwise.
func (s Square) Corners() [4]geom.Vec2 {
	diagonal := s.Axis.Add(leftOf(s.Axis)).Scale(s.Half)
	other := leftOf(diagonal)
	return [4]geom.Vec2{s.Centre.Add(diagonal), s.Centre.Add(other), s.Centre.Sub(diagonal), s.Centre.Sub(other)}
}

// Covers reports whether the point lies strictly inside.
func (s Square) Covers(point geom.Vec2) bool {
	local := s.local(point)
	return math.Abs(local.X) < s.Half && math.Abs(local.Y) < s.Half
}

// Touches reports whether the squares meet or overlap.
func (s Square) Touches(other Square) bool {
	_, depth := s.facing(other)
	_, otherDepth := other.facing(s)
	return depth >= 0 && otherDepth >= 0
}

// Extent returns how far the square reaches from its centre along a unit vector.
func (s Square) Extent(along geom.Vec2) float64 {
	return geom.Mul(s.Half, math.Abs(s.Axis.Dot(along))+math.Abs(s.Axis.Cross(along)))
}

func (s Square) local(point geom.Vec2) geom.Vec2 {
	return point.Sub(s.Centre).Rotate(-s.Axis.Y, s.Axis.X)
}

// sideTowards returns the outward normal of the side that looks most along direction.
func (s Square) sideTowards(direction geom.Vec2) geom.Vec2 {
	along, across := s.Axis.Dot(direction), s.Axis.Cross(direction)
	if math.Abs(along) >= math.Abs(across) {
		return s.Axis.Scale(math.Copysign(1, along))
	}
	return leftOf(s.Axis).Scale(math.Copysign(1, across))
}

// facing returns the side of s that faces other, and how far other reaches past it. A
// square is equally wide along two axes at right angles, so no other side does better.
func (s Square) facing(other Square) (normal geom.Vec2, depth float64) {
	offset := other.Centre.Sub(s.Centre)
	normal = s.sideTowards(offset)
	return normal, s.Half + other.Extent(normal) - offset.Dot(normal)
}

// clip returns the ends of the part of other's nearest side that lies in front of the
// side of s with the given normal.
func (s Square) clip(normal geom.Vec2, other Square) [2]geom.Vec2 {
	side := other.sideTowards(normal.Scale(-1))
	middle, along := other.Centre.Add(side.Scale(other.Half)), leftOf(side)
	// Sideways offsets from the middle of our side. The slope is at least cos 45°.
	start, slope := normal.Cross(middle.Sub(s.Centre)), normal.Cross(along)
	var ends [2]geom.Vec2
	for i, edge := range [2]float64{-s.Half, s.Half} {
		ends[i] = middle.Add(along.Scale(max(-other.Half, min((edge-start)/slope, other.Half))))
	}
	return ends
}

// awayFrom returns the direction in which a point leaves the square soonest, and its
// distance from the outline, which is negative inside.
func (s Square) awayFrom(point geom.Vec2) (normal geom.Vec2, distance float64) {
	local := s.local(point)
	outside := local.Sub(geom.Vec2{X: max(-s.Half, min(local.X, s.Half)), Y: max(-s.Half, min(local.Y, s.Half))})
	distance = outside.Len()
	if distance > 0 {
		return outside.Scale(1/distance).Rotate(s.Axis.Y, s.Axis.X), distance
	}
	offset := point.Sub(s.Centre)
	normal = s.sideTowards(offset)
	return normal, offset.Dot(normal) - s.Half
}
