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
