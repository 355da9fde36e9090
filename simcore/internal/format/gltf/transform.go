package gltf

import "paddock/simcore/internal/sim/geom"

// transform is an affine map: the images of the three axes, and of the origin.
type transform struct{ x, y, z, origin geom.Vec3 }

var identity = transform{x: geom.Vec3{X: 1}, y: geom.Vec3{Y: 1}, z: geom.Vec3{Z: 1}}

func (t *transform) direction(v geom.Vec3) geom.Vec3 {
	return t.x.Scale(v.X).Add(t.y.Scale(v.Y)).Add(t.z.Scale(v.Z))
}

func (t *transform) point(v geom.Vec3) geom.Vec3 { return t.direction(v).Add(t.origin) }

// times returns the transform that applies inner first, and then t.
func (t *transform) times(inner transform) transform {
	return transform{t.direction(inner.x), t.direction(inner.y), t.direction(inner.z), t.point(inner.origin)}
}

// mirrors reports whether t turns a mesh inside out.
func (t *transform) mirrors() bool { return t.x.Cross(t.y).Dot(t.z) < 0 }

// transform returns the node's placement within its parent.
func (n *node) transform() transform {
	if m := n.Matrix; m != nil {
		column := func(i int) geom.Vec3 { return geom.Vec3{X: m[4*i], Y: m[4*i+1], Z: m[4*i+2]} }
		return transform{column(0), column(1), column(2), column(3)}
	}
	t := identity
	if q := n.Rotation; q != nil {
		// Dividing by the squared length forgives a quaternion that was rounded.
		axis := geom.Vec3{X: q[0], Y: q[1], Z: q[2]}
		if length2 := axis.Dot(axis) + geom.Mul(q[3], q[3]); length2 > 0 {
			turn := func(v geom.Vec3) geom.Vec3 {
				return v.Add(axis.Cross(axis.Cross(v).Add(v.Scale(q[3]))).Scale(2 / length2))
			}
			t.x, t.y, t.z = turn(t.x), turn(t.y), turn(t.z)
		}
	}
	if s := n.Scale; s != nil {
		t.x, t.y, t.z = t.x.Scale(s[0]), t.y.Scale(s[1]), t.z.Scale(s[2])
	}
	if p := n.Translation; p != nil {
		t.origin = geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
	}
	return t
}
