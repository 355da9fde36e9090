package mapload

import (
	"fmt"
	"math"
	"strings"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Options say how to read a map file. The zero value takes each format's own conventions.
type Options struct {
	// Up is the file's upward axis: "x", "y" or "z", or one of them after a minus sign.
	// Empty means the format's usual one.
	Up string
	// Scale is metres per unit of the file. Zero means 1.
	Scale float64
	// Floor is the height at which robots stand, in metres after scaling. Nil means find it.
	Floor *float64
	// Ground says what holds a robot. A mesh with no floor gets a plane even if this is scene.DerivedGround.
	Ground scene.Ground
}

// ParseGround reads the name of a kind of ground.
func ParseGround(name string) (scene.Ground, error) {
	ground, known := map[string]scene.Ground{"": scene.DerivedGround, "auto": scene.DerivedGround, "plane": scene.PlaneGround, "flat": scene.FlatGround}[strings.ToLower(name)]
	if !known {
		return 0, fmt.Errorf("the ground %.40q is unknown; use auto, plane or flat", name)
	}
	return ground, nil
}

// Survey finds the levels of a mesh, and warns if it has no floor of its own.
func (o Options) Survey(m *scene.Map) error {
	m.Ground = o.Ground
	floorplan.Survey(m, o.Floor)
	if m.Ground != o.Ground {
		m.Warnings = append(m.Warnings, fmt.Sprintf("no floor carries the map's walls, so robots stand on an endless plane at %.3f m; --map-floor sets its height, and --map-ground plane says that this is meant", m.Floor))
	}
	return floorplan.CheckWork(m)
}

// zUpRotations maps each up axis to the change of axes that makes it Z. Each is a rotation, so no map is mirrored.
var zUpRotations = map[string]func(v geom.Vertex) geom.Vertex{
	"x":  func(v geom.Vertex) geom.Vertex { return geom.Vertex{-v[2], v[1], v[0]} },
	"-x": func(v geom.Vertex) geom.Vertex { return geom.Vertex{v[2], v[1], -v[0]} },
	"y":  func(v geom.Vertex) geom.Vertex { return geom.Vertex{v[0], -v[2], v[1]} },
	"-y": func(v geom.Vertex) geom.Vertex { return geom.Vertex{v[0], v[2], -v[1]} },
	"z":  func(v geom.Vertex) geom.Vertex { return v },
	"-z": func(v geom.Vertex) geom.Vertex { return geom.Vertex{v[0], -v[1], -v[2]} },
}

func (o Options) up() string { return strings.TrimPrefix(strings.ToLower(o.Up), "+") }

// Check refuses options that make no sense for any file.
func (o Options) Check() error {
	switch {
	case o.Up != "" && zUpRotations[o.up()] == nil:
		return fmt.Errorf("the up axis %q is unknown; use x, y, z, -x, -y or -z", o.Up)
	case !(o.Scale >= 0) || math.IsInf(o.Scale, 0):
		return fmt.Errorf("the scale is %v; give a number above zero", o.Scale)
	case o.Floor != nil && !(math.Abs(*o.Floor) <= scene.MaxCoordinate):
		return fmt.Errorf("the floor height is %v; give a height in metres", *o.Floor)
	}
	return nil
}

// convertToZUp rotates and scales triangles in place, into metres with Z up.
func convertToZUp(triangles []geom.Triangle, up string, scale float64) {
	rotate := zUpRotations[up]
	for i := range triangles {
		for k, v := range triangles[i] {
			p := rotate(v).Vec3().Scale(scale)
			triangles[i][k] = geom.Vertex{float32(p.X), float32(p.Y), float32(p.Z)}
		}
	}
}
