// Package spatial holds the vectors, rotations and transforms that simcore and the bridge
// share. Units are metres and radians, and frames are right-handed.
//
// Results are bit-identical on every processor: no product is fused with an addition.
// Stored recordings depend on those bits, so the order of operations is fixed. That is
// why the ways to rotate a vector, which agree to rounding, are not written in terms of
// each other.
package spatial

import "math"

// mul returns a*b. The conversion forbids the compiler to fuse it with a later addition.
func mul(a, b float64) float64 { return float64(a * b) }

// Vec2 is a point or direction in the floor's plane.
type Vec2 struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Add returns a+b.
func (a Vec2) Add(b Vec2) Vec2 { return Vec2{a.X + b.X, a.Y + b.Y} }

// Sub returns a-b.
func (a Vec2) Sub(b Vec2) Vec2 { return Vec2{a.X - b.X, a.Y - b.Y} }

// Scale returns a stretched by s.
func (a Vec2) Scale(s float64) Vec2 { return Vec2{mul(a.X, s), mul(a.Y, s)} }

// Dot returns the scalar product.
func (a Vec2) Dot(b Vec2) float64 { return mul(a.X, b.X) + mul(a.Y, b.Y) }

// Cross is positive when b lies counter-clockwise of a.
func (a Vec2) Cross(b Vec2) float64 { return mul(a.X, b.Y) - mul(a.Y, b.X) }

// Len returns the length.
func (a Vec2) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Rotate turns a counter-clockwise by the angle with the given sine and cosine.
func (a Vec2) Rotate(sin, cos float64) Vec2 {
	return Vec2{mul(a.X, cos) - mul(a.Y, sin), mul(a.X, sin) + mul(a.Y, cos)}
}

// Vec3 is a point or direction in space.
type Vec3 struct{ X, Y, Z float64 }

// Add returns a+b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a-b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a stretched by s.
func (a Vec3) Scale(s float64) Vec3 { return Vec3{mul(a.X, s), mul(a.Y, s), mul(a.Z, s)} }

// Dot returns the scalar product.
func (a Vec3) Dot(b Vec3) float64 { return mul(a.X, b.X) + mul(a.Y, b.Y) + mul(a.Z, b.Z) }

// Cross returns the vector product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{mul(a.Y, b.Z) - mul(a.Z, b.Y), mul(a.Z, b.X) - mul(a.X, b.Z), mul(a.X, b.Y) - mul(a.Y, b.X)}
}

// Len returns the length.
func (a Vec3) Len() float64 { return math.Sqrt(a.Dot(a)) }

// XY drops the height.
func (a Vec3) XY() Vec2 { return Vec2{a.X, a.Y} }
