package scene

import "paddock/simcore/internal/sim/geom"

// AppendBox appends the twelve triangles of the upright box between two corners, facing outwards.
func AppendBox(triangles []geom.Triangle, least, most geom.Vec3) []geom.Triangle {
	return appendPrism(triangles, rectangle(least.XY(), most.XY()), least.Z, most.Z)
}

func rectangle(least, most geom.Vec2) [4]geom.Vec2 {
	return [4]geom.Vec2{least, {X: most.X, Y: least.Y}, most, {X: least.X, Y: most.Y}}
}

// appendPrism appends a closed solid with a counter-clockwise outline.
func appendPrism(triangles []geom.Triangle, outline [4]geom.Vec2, bottom, top float64) []geom.Triangle {
	for i, from := range outline {
		triangles = appendWall(triangles, geom.Segment{A: from, B: outline[(i+1)%4]}, bottom, top)
	}
	triangles = appendSheet(triangles, outline, top)
	return appendSheet(triangles, [4]geom.Vec2{outline[3], outline[2], outline[1], outline[0]}, bottom)
}

// appendWall appends an upright rectangle that faces to the right of its foot.
func appendWall(triangles []geom.Triangle, foot geom.Segment, bottom, top float64) []geom.Triangle {
	return appendQuad(triangles, vertex(foot.A, bottom), vertex(foot.B, bottom), vertex(foot.B, top), vertex(foot.A, top))
}

// appendSheet appends a level face.
func appendSheet(triangles []geom.Triangle, outline [4]geom.Vec2, z float64) []geom.Triangle {
	return appendQuad(triangles, vertex(outline[0], z), vertex(outline[1], z), vertex(outline[2], z), vertex(outline[3], z))
}

func appendQuad(triangles []geom.Triangle, a, b, c, d geom.Vertex) []geom.Triangle {
	return append(triangles, geom.Triangle{a, b, c}, geom.Triangle{a, c, d})
}

func vertex(p geom.Vec2, z float64) geom.Vertex {
	return geom.Vertex{float32(p.X), float32(p.Y), float32(z)}
}
