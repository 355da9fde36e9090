// Package space holds the orientations, poses and solids of 3D soccer.
// Units are metres and radians; a body's x points forward, y left and z up.
package space

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Degree is one degree in radians.
const Degree = math.Pi / 180

// Quat is an orientation: w, x, y, z.
type Quat [4]float64

// Upright is the orientation that turns nothing.
var Upright = Quat{1, 0, 0, 0}

// Yaw turns counter-clockwise about z.
func Yaw(angle float64) Quat {
	sin, cos := geom.SinCos(geom.WrapAngle(angle / 2))
	return Quat{cos, 0, 0, sin}
}

// Along turns the z axis into line with direction, which must not be zero.
func Along(direction geom.Vec3) Quat {
	if direction.Z < 0 {
		direction = direction.Scale(-1) // the same line, and no half turn about an unknown axis
	}
	return Quat{direction.Len() + direction.Z, -direction.Y, direction.X, 0}.Unit()
}

// Unit scales q to length one. What has no usable length becomes Upright.
func (q Quat) Unit() Quat {
	length := math.Hypot(math.Hypot(q[0], q[1]), math.Hypot(q[2], q[3]))
	if length < 1e-12 || math.IsInf(length, 0) {
		return Upright
	}
	return Quat{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

// Inverse undoes q.
func (q Quat) Inverse() Quat { return Quat{q[0], -q[1], -q[2], -q[3]} }

// Mul returns the orientation r, given in q's frame, in the frame that q is given in.
func (q Quat) Mul(r Quat) Quat {
	a, b := q.axis(), r.axis()
	v := b.Scale(q[0]).Add(a.Scale(r[0])).Add(a.Cross(b))
	return Quat{geom.Mul(q[0], r[0]) - a.Dot(b), v.X, v.Y, v.Z}
}

// Rotate turns v.
func (q Quat) Rotate(v geom.Vec3) geom.Vec3 {
	t := q.axis().Cross(v).Scale(2)
	return v.Add(t.Scale(q[0])).Add(q.axis().Cross(t))
}

func (q Quat) axis() geom.Vec3 { return geom.Vec3{X: q[1], Y: q[2], Z: q[3]} }

// Vec reads the first three values as a vector.
func Vec(xyz []float64) geom.Vec3 { return geom.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]} }

// Pose places a frame within another.
type Pose struct {
	Pos geom.Vec3
	Rot Quat
}

// At is an upright pose.
func At(x, y, z float64) Pose { return Pose{geom.Vec3{X: x, Y: y, Z: z}, Upright} }

// Apply maps a point out of the pose's own frame.
func (p Pose) Apply(local geom.Vec3) geom.Vec3 { return p.Rot.Rotate(local).Add(p.Pos) }

// Local maps a point into the pose's own frame.
func (p Pose) Local(point geom.Vec3) geom.Vec3 { return p.Rot.Inverse().Rotate(point.Sub(p.Pos)) }

// Compose maps a pose out of p's own frame.
func (p Pose) Compose(local Pose) Pose { return Pose{p.Apply(local.Pos), p.Rot.Mul(local.Rot)} }

// Relative maps a pose into p's own frame.
func (p Pose) Relative(other Pose) Pose {
	return Pose{p.Local(other.Pos), p.Rot.Inverse().Mul(other.Rot)}
}
