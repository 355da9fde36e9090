package spatial

// Transform is an affine map from a child frame to its parent: the child's three axes and
// its origin, in the parent's frame. It may scale, shear and mirror.
type Transform struct{ X, Y, Z, Origin Vec3 }

// Identity changes nothing.
var Identity = Transform{X: Vec3{X: 1}, Y: Vec3{Y: 1}, Z: Vec3{Z: 1}}

// Direction maps a vector, which the origin does not affect.
func (t *Transform) Direction(v Vec3) Vec3 {
	return t.X.Scale(v.X).Add(t.Y.Scale(v.Y)).Add(t.Z.Scale(v.Z))
}

// Point maps a position.
func (t *Transform) Point(v Vec3) Vec3 { return t.Direction(v).Add(t.Origin) }

// Mul returns the transform that applies inner first, and then t.
func (t *Transform) Mul(inner Transform) Transform {
	return Transform{t.Direction(inner.X), t.Direction(inner.Y), t.Direction(inner.Z), t.Point(inner.Origin)}
}

// Mirrors reports whether t turns a mesh inside out.
func (t *Transform) Mirrors() bool { return t.X.Cross(t.Y).Dot(t.Z) < 0 }

// RotateX rotates the child frame counter-clockwise about its own X axis.
func (t *Transform) RotateX(angle float64) { rotateAxes(&t.Y, &t.Z, angle) }

// RotateY rotates the child frame counter-clockwise about its own Y axis.
func (t *Transform) RotateY(angle float64) { rotateAxes(&t.Z, &t.X, angle) }

// RotateZ rotates the child frame counter-clockwise about its own Z axis.
func (t *Transform) RotateZ(angle float64) { rotateAxes(&t.X, &t.Y, angle) }

// rotateAxes rotates two axes within their plane, a towards b.
func rotateAxes(a, b *Vec3, angle float64) {
	if angle == 0 {
		return
	}
	sin, cos := SinCos(angle)
	*a, *b = a.Scale(cos).Add(b.Scale(sin)), b.Scale(cos).Sub(a.Scale(sin))
}

// Rigid returns the transform to a child frame at origin, turned as [NewEuler] turns.
func Rigid(origin Vec3, roll, pitch, yaw float64) Transform {
	t := Identity
	t.RotateZ(yaw)
	t.RotateY(pitch)
	t.RotateX(roll)
	t.Origin = origin
	return t
}

// Scaling stretches each axis by its own factor.
func Scaling(factors Vec3) Transform {
	return Transform{X: Vec3{X: factors.X}, Y: Vec3{Y: factors.Y}, Z: Vec3{Z: factors.Z}}
}

// RigidInverse undoes a transform that only turns and moves.
func (t *Transform) RigidInverse() Transform {
	inverse := Transform{X: Vec3{t.X.X, t.Y.X, t.Z.X}, Y: Vec3{t.X.Y, t.Y.Y, t.Z.Y}, Z: Vec3{t.X.Z, t.Y.Z, t.Z.Z}}
	inverse.Origin = inverse.Direction(t.Origin).Scale(-1)
	return inverse
}

// Angles returns the roll, pitch and yaw that [Rigid] would make the rotation from. Looking straight
// up or down, where roll and yaw are one, it gives no roll.
func (t *Transform) Angles(atan2 func(y, x float64) float64) (roll, pitch, yaw float64) {
	level := t.X.XY().Len()
	if level < 1e-9 {
		return 0, atan2(-t.X.Z, level), atan2(-t.Y.X, t.Y.Y)
	}
	return atan2(t.Y.Z, t.Z.Z), atan2(-t.X.Z, level), atan2(t.X.Y, t.X.X)
}
