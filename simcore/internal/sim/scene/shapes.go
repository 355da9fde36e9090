package scene

import "paddock/simcore/internal/sim/geom"

// AppendBox appends the twelve triangles of the upright box between two corners, facing outwards.
func AppendBox(triangles []geom.Triangle, least, most geom.Vec3) []geom.Triangle {
	return appendPrism(triangles, rectangle(least.XY(), most.XY()), least.Z, most.Z)
}

// AppendThickWall appends the closed solid that stands on a line, and reaches half its thickness past each end.
func AppendThickWall(triangles []geom.Triangle, line geom.Segment, thickness, bottom, top float64) []geom.Triangle {
	along := line.B.Sub(line.A)
	along = along.Scale(geom.Mul(thickness, 0.5) / along.Len())
	from, to, left := line.A.Sub(along), line.B.Add(along), geom.Vec2{X: -along.Y, Y: along.X}
	return appendPrism(triangles, [4]geom.Vec2{from.Sub(left), to.Sub(left), to.Add(left), from.Add(left)}, bottom, top)
}

func rectangle(least, most geom.Vec2) [4]geom.Vec2 {
	return [4]geom.Vec2{least, {X: most.X, Y: least.Y}, most, {X: least.X, Y: most.Y}}
}

// appendPrism appends a closed solid whose corners run counter-clockwise.
func appendPrism(triangles []geom.Triangle, corners [4]geom.Vec2, bottom, top float64) []geom.Triangle {
	for i, from := range corners {
		triangles = appendWall(triangles, geom.Segment{A: from, B: corners[(i+1)%4]}, bottom, top)
	}
	triangles = appendFlatQuad(triangles, corners, top)
	return appendFlatQuad(triangles, [4]geom.Vec2{corners[3], corners[2], corners[1], corners[0]}, bottom)
}

// appendWall appends an upright rectangle that faces to the right of its base.
func appendWall(triangles []geom.Triangle, base geom.Segment, bottom, top float64) []geom.Triangle {
	return appendQuad(triangles, vertex(base.A, bottom), vertex(base.B, bottom), vertex(base.B, top), vertex(base.A, top))
}

// appendFlatQuad appends a level face.
func appendFlatQuad(triangles []geom.Triangle, corners [4]geom.Vec2, z float64) []geom.Triangle {
	return appendQuad(triangles, vertex(corners[0], z), vertex(corners[1], z), vertex(corners[2], z), vertex(corners[3], z))
}

func appendQuad(triangles []geom.Triangle, a, b, c, d geom.Vertex) []geom.Triangle {
	return append(triangles, geom.Triangle{a, b, c}, geom.Triangle{a, c, d})
}

func vertex(p geom.Vec2, z float64) geom.Vertex {
	return geom.Vertex{float32(p.X), float32(p.Y), float32(z)}
}
