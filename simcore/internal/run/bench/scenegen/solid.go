package scenegen

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// profile is the outline of a round thing from the bottom up. X is a fraction of its
// diameter, and Y of its height.
type profile []geom.Vec2

var (
	drum   = profile{{X: 1, Y: 0}, {X: 1, Y: 1}}
	barrel = profile{{X: 0.8, Y: 0}, {X: 1, Y: 0.35}, {X: 1, Y: 0.65}, {X: 0.8, Y: 1}}
	bucket = profile{{X: 0.75, Y: 0}, {X: 1, Y: 1}}
	ball   = profile{{X: 0.3, Y: 0}, {X: 0.8, Y: 0.18}, {X: 1, Y: 0.5}, {X: 0.8, Y: 0.82}, {X: 0.3, Y: 1}}
	// A box is a drum of four sides, with its corners outside the circle.
	crate = profile{{X: math.Sqrt2, Y: 0}, {X: math.Sqrt2, Y: 1}}
)

const minSides = 6

// solid is a closed box, or a round thing if it has a profile.
type solid struct {
	base, size geom.Vec3
	profile    profile
	tilt, yaw  float64 // radians about X and then Z, through the base
}

// perSide is how many triangles one more side costs.
func (o solid) perSide() int { return 2 * len(o.profile) }

func (o solid) count(sides int) int {
	if o.profile == nil {
		return 12
	}
	return sides*o.perSide() - 4
}

// appendTo appends the solid's triangles, facing outwards.
func (o solid) appendTo(tris []geom.Triangle, sides int) []geom.Triangle {
	shape := o.profile
	if shape == nil {
		shape, sides = crate, 4
	}
	tiltSin, tiltCos := geom.SinCos(o.tilt)
	yawSin, yawCos := geom.SinCos(o.yaw)
	column := func(side int) (corners [5]geom.Vertex) {
		sin, cos := geom.SinCos(geom.Mul(float64(2*(side%sides)+1), math.Pi) / float64(sides))
		for i, p := range shape {
			leaning := geom.Vec2{X: sin * p.X * o.size.Y / 2, Y: p.Y * o.size.Z}.Rotate(tiltSin, tiltCos)
			at := geom.Vec2{X: cos * p.X * o.size.X / 2, Y: leaning.X}.Rotate(yawSin, yawCos).Add(o.base.XY())
			corners[i] = geom.Vertex{float32(at.X), float32(at.Y), float32(o.base.Z + leaning.Y)}
		}
		return corners
	}
	first, top := column(0), len(shape)-1
	a := first
	for side := range sides {
		b := column(side + 1)
		for i := range top {
			tris = append(tris, geom.Triangle{a[i], b[i], b[i+1]}, geom.Triangle{a[i], b[i+1], a[i+1]})
		}
		if side > 0 && side < sides-1 {
			tris = append(tris, geom.Triangle{first[0], b[0], a[0]}, geom.Triangle{first[top], a[top], b[top]})
		}
		a = b
	}
	return tris
}
