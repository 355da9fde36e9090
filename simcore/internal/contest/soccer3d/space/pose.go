// Package space holds the poses and solids of 3D soccer.
// Units are metres and radians; a body's x points forward, y left and z up.
package space

import (
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// Degree is one degree in radians.
const Degree = math.Pi / 180

// Yaw turns counter-clockwise about z. The angle may be of any size.
func Yaw(angle float64) spatial.Quat {
	return spatial.YawQuat(angle, func(half float64) (sin, cos float64) { return geom.SinCos(geom.WrapAngle(half)) })
}

// Along turns the z axis into line with direction, which must not be zero.
func Along(direction geom.Vec3) spatial.Quat {
	if direction.Z < 0 {
		direction = direction.Scale(-1) // the same line; this avoids a half turn, whose axis is undefined
	}
	return spatial.Quat{direction.Len() + direction.Z, -direction.Y, direction.X, 0}.Unit()
}

// Vec reads the first three values as a vector.
func Vec(xyz []float64) geom.Vec3 { return geom.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]} }

// Pose places a frame within another.
type Pose struct {
	Pos geom.Vec3
	Rot spatial.Quat
}

// At is an upright pose.
func At(x, y, z float64) Pose { return Pose{geom.Vec3{X: x, Y: y, Z: z}, spatial.IdentityQuat} }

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
