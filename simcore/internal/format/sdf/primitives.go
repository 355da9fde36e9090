package sdf

import (
	"math"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// sagitta (m) is how far the flat faces of a round shape may lie inside it, until it has maxSides.
const (
	sagitta  = 0.002
	minSides = 24
	maxSides = 128
)

var (
	unitBox    = scene.AppendBox(nil, geom.Vec3{X: -0.5, Y: -0.5, Z: -0.5}, geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
	unitSquare = []geom.Triangle{{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}}, {{-0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}}
)

// primitive takes the defaults of the SDF specification for what is left out.
func (m *Mesher) primitive(n *xmlfile.Numbers, e *xmlfile.Element) Solid {
	radius := func(fallback float64) float64 { return n.Float(e.Child("radius"), fallback) }
	length := func() float64 { return n.Float(e.Child("length"), 1) }
	var size geom.Vec3
	shape := roundShape{kind: e.Name}
	switch e.Name {
	case "box":
		return Solid{Triangles: unitBox, Placement: spatial.Scaling(vector(n.Floats(e.Child("size"), 1, 1, 1))), mapping: mapBox}
	case "plane":
		sides, turn := n.Floats(e.Child("size"), 1, 1), turnZTo(unit(vector(n.Floats(e.Child("normal"), 0, 0, 1))))
		return Solid{Triangles: unitSquare, Placement: turn.Mul(spatial.Scaling(geom.Vec3{X: sides[0], Y: sides[1], Z: 1})), IsPlane: true, mapping: mapSquare}
	case "cylinder":
		size = geom.Vec3{X: radius(1), Y: radius(1), Z: length()}
	case "cone":
		size = geom.Vec3{X: radius(1), Y: radius(1), Z: length()}
	case "sphere":
		size = geom.Vec3{X: radius(1), Y: radius(1), Z: radius(1)}
	case "ellipsoid":
		shape.kind, size = "sphere", vector(n.Floats(e.Child("radii"), 1, 1, 1))
	case "capsule":
		size = geom.Vec3{X: radius(0.5), Y: radius(0.5), Z: radius(0.5)}
		shape.kind, shape.stretch = "sphere", length()/2/max(size.X, 1e-6)
	default:
		n.Fail(e.Errorf("geometry of the kind <%.40s> is not supported; use a mesh, a heightmap, a polyline or a primitive", e.Name))
		return Solid{}
	}
	// The sagitta of n sides is close to r (pi/n)^2 / 2. A multiple of 8 keeps the extremes exact.
	sides := math.Pi * math.Sqrt(max(math.Abs(size.X), math.Abs(size.Y))/(2*sagitta))
	shape.sides = 8 * int(math.Ceil(min(max(sides, minSides), maxSides)/8))
	if m.round[shape] == nil {
		m.round[shape] = shape.triangles()
		m.hold(n, len(m.round[shape]), e)
	}
	if e.Name == "sphere" {
		return Solid{Triangles: m.round[shape], Placement: spatial.Scaling(size), mapping: mapSphere}
	}
	outline := shape.profile()
	return Solid{Triangles: m.round[shape], Placement: spatial.Scaling(size), mapping: mapRound(outline[len(outline)-1].Y - outline[0].Y)}
}

// turnZTo returns the shortest rotation from +Z to a unit vector.
func turnZTo(v geom.Vec3) spatial.Transform {
	if v.Z < -1+1e-12 {
		return spatial.Quat{0, 1, 0, 0}.Transform()
	}
	return spatial.Quat{1 + v.Z, -v.Y, v.X, 0}.Transform()
}

// roundShape is a solid of revolution about Z, of radius 1.
type roundShape struct {
	kind  string
	sides int
	// stretch moves each half of a sphere away from its middle, which makes a capsule.
	stretch float64
}

// profile returns the outline from the bottom up, as radius and height.
func (s roundShape) profile() []geom.Vec2 {
	switch s.kind {
	case "cylinder":
		return []geom.Vec2{{Y: -0.5}, {X: 1, Y: -0.5}, {X: 1, Y: 0.5}, {Y: 0.5}}
	case "cone":
		return []geom.Vec2{{Y: -0.5}, {X: 1, Y: -0.5}, {Y: 0.5}}
	}
	quarter := s.sides / 4
	outline := make([]geom.Vec2, 2*quarter+2)
	for i := range quarter + 1 {
		sin, cos := geom.SinCos(2 * math.Pi * float64(i) / float64(s.sides))
		outline[i], outline[len(outline)-1-i] = geom.Vec2{X: sin, Y: -cos - s.stretch}, geom.Vec2{X: sin, Y: cos + s.stretch}
	}
	return outline
}

func (s roundShape) triangles() (triangles []geom.Triangle) {
	corner := func(p geom.Vec2, side int) geom.Vertex {
		sin, cos := geom.SinCos(2 * math.Pi * float64(side%s.sides) / float64(s.sides))
		return geom.Vertex{float32(p.X * cos), float32(p.X * sin), float32(p.Y)}
	}
	outline := s.profile()
	for i, high := range outline[1:] {
		low := outline[i]
		for side := 0; side < s.sides && high.Sub(low).Len() > 1e-9; side++ {
			if low.X > 0 {
				triangles = append(triangles, geom.Triangle{corner(low, side), corner(low, side+1), corner(high, side+1)})
			}
			if high.X > 0 {
				triangles = append(triangles, geom.Triangle{corner(low, side), corner(high, side+1), corner(high, side)})
			}
		}
	}
	return triangles
}
