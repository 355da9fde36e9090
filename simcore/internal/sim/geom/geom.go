// Package geom holds the vectors, poses and shapes that the simulator shares.
// Units are metres and radians, right-handed, with Z up. Rotations in space are in
// package spatial.
//
// Results are bit-identical on every processor. Go may fuse x*y+z into one
// instruction with one rounding (it does on arm64), and only an explicit
// conversion forbids that, which is why every product here goes through [Mul].
// Code that feeds robot poses must do the same, and must take its sines and
// arctangents from this package instead of package math.
package geom

import (
	"math"

	"paddock/internal/spatial"
)

// Mul returns a*b, rounded, so that it is never fused with a later addition.
func Mul(a, b float64) float64 { return float64(a * b) }

// The vectors are those of package spatial, which the bridge uses too.
type (
	// Vec2 is a point or direction in the floor's plane.
	Vec2 = spatial.Vec2
	// Vec3 is a point or direction in space.
	Vec3 = spatial.Vec3
)

// Vertex is a mesh corner. It is float32, as map files are, to halve a large map's memory.
type Vertex [3]float32

// Vec3 widens the vertex.
func (v Vertex) Vec3() Vec3 { return Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }

// Triangle is one face of a map. Both of its sides are solid.
type Triangle [3]Vertex

// Pose is a position on the ground and a heading, counter-clockwise from +X.
type Pose struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Theta float64 `json:"theta"`
	// Level is the storey: 0 for the main floor.
	Level int `json:"level,omitempty"`
}

// Stance is what the ground adds to a pose: the height, and the tilt as ROS
// has it. A body is turned by Roll, then by Pitch, then by its heading, so climbing is a negative pitch.
type Stance struct {
	Z     float64 `json:"z"`
	Roll  float64 `json:"roll"`
	Pitch float64 `json:"pitch"`
}

// Tilted reports whether it is not exactly upright.
func (s Stance) Tilted() bool { return s.Roll != 0 || s.Pitch != 0 }

// Incline is a sloping plane through a point. It rises by Slope for each metre along X and Y.
type Incline struct {
	At    Vec3
	Slope Vec2
}

// Height returns the plane's over a point.
func (i *Incline) Height(p Vec2) float64 { return i.At.Z + i.Slope.Dot(p.Sub(i.At.XY())) }

// Position drops the heading.
func (p Pose) Position() Vec2 { return Vec2{X: p.X, Y: p.Y} }

// Apply maps a point from the pose's own frame into the frame that the pose is given in.
func (p Pose) Apply(local Vec2) Vec2 { return local.Rotate(SinCos(p.Theta)).Add(p.Position()) }

// Finite reports whether none of the values is infinite or NaN.
func Finite(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
	}
	return true
}

// Segment is a line segment. Its ends may coincide.
type Segment struct{ A, B Vec2 }

// Nearest returns the point of s that is nearest to p.
func (s Segment) Nearest(p Vec2) Vec2 {
	along := s.B.Sub(s.A)
	projection, length2 := p.Sub(s.A).Dot(along), along.Dot(along)
	switch {
	case projection <= 0:
		return s.A
	case projection >= length2:
		return s.B
	}
	return s.A.Add(along.Scale(projection / length2))
}

// Distance returns how far p is from s.
func (s Segment) Distance(p Vec2) float64 { return p.Sub(s.Nearest(p)).Len() }

// AppendTransformed appends moved copies of triangles. Each still faces outwards if t mirrors.
func AppendTransformed(to, triangles []Triangle, t *spatial.Transform) []Triangle {
	mirrors := t.Mirrors()
	for _, triangle := range triangles {
		for i, corner := range triangle {
			p := t.Point(corner.Vec3())
			triangle[i] = Vertex{float32(p.X), float32(p.Y), float32(p.Z)}
		}
		if mirrors {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
		to = append(to, triangle)
	}
	return to
}
