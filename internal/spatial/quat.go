package spatial

import "math"

// Quat is a rotation as a quaternion: w, x, y, z. Methods expect unit length unless they say otherwise.
type Quat [4]float64

// IdentityQuat rotates nothing.
var IdentityQuat = Quat{1, 0, 0, 0}

// YawQuat rotates counter-clockwise about Z.
func YawQuat(yaw float64, sincos SinCosFunc) Quat {
	sin, cos := sincos(yaw / 2)
	return Quat{cos, 0, 0, sin}
}

// EulerQuat is the rotation of [NewEuler] as a quaternion.
func EulerQuat(roll, pitch, yaw float64, sincos SinCosFunc) Quat {
	sr, cr := sincos(roll / 2)
	sp, cp := sincos(pitch / 2)
	sy, cy := sincos(yaw / 2)
	return Quat{
		mul(cr*cp, cy) + mul(sr*sp, sy),
		mul(sr*cp, cy) - mul(cr*sp, sy),
		mul(cr*sp, cy) + mul(sr*cp, sy),
		mul(cr*cp, sy) - mul(sr*sp, cy),
	}
}

// Unit scales q to length one. It is only as portable as [math.Hypot].
// A length that is nearly zero or infinite gives [IdentityQuat].
func (q Quat) Unit() Quat {
	length := math.Hypot(math.Hypot(q[0], q[1]), math.Hypot(q[2], q[3]))
	if length < 1e-12 || math.IsInf(length, 0) {
		return IdentityQuat
	}
	return Quat{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

// Inverse undoes q.
func (q Quat) Inverse() Quat { return Quat{q[0], -q[1], -q[2], -q[3]} }

// Mul returns the rotation that applies r first, and then q.
func (q Quat) Mul(r Quat) Quat {
	a, b := q.axis(), r.axis()
	v := b.Scale(q[0]).Add(a.Scale(r[0])).Add(a.Cross(b))
	return Quat{mul(q[0], r[0]) - a.Dot(b), v.X, v.Y, v.Z}
}

// Rotate returns v rotated by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := q.axis().Cross(v).Scale(2)
	return v.Add(t.Scale(q[0])).Add(q.axis().Cross(t))
}

// Transform returns the same rotation as a transform. The quaternion may have any length,
// as one does that was rounded for a file. Zero gives [Identity].
func (q Quat) Transform() Transform {
	t, axis := Identity, q.axis()
	if length2 := axis.Dot(axis) + mul(q[0], q[0]); length2 > 0 {
		rotate := func(v Vec3) Vec3 {
			return v.Add(axis.Cross(axis.Cross(v).Add(v.Scale(q[0]))).Scale(2 / length2))
		}
		t.X, t.Y, t.Z = rotate(t.X), rotate(t.Y), rotate(t.Z)
	}
	return t
}

func (q Quat) axis() Vec3 { return Vec3{q[1], q[2], q[3]} }
