package gltf

import "paddock/internal/spatial"

// transform returns the node's placement within its parent.
func (n *node) transform() spatial.Transform {
	if m := n.Matrix; m != nil {
		column := func(i int) spatial.Vec3 { return spatial.Vec3{X: m[4*i], Y: m[4*i+1], Z: m[4*i+2]} }
		return spatial.Transform{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}
	}
	t := spatial.Identity
	if q := n.Rotation; q != nil {
		t = spatial.Quat{q[3], q[0], q[1], q[2]}.Transform() // glTF stores w last
	}
	if s := n.Scale; s != nil {
		t.X, t.Y, t.Z = t.X.Scale(s[0]), t.Y.Scale(s[1]), t.Z.Scale(s[2])
	}
	if p := n.Translation; p != nil {
		t.Origin = spatial.Vec3{X: p[0], Y: p[1], Z: p[2]}
	}
	return t
}
