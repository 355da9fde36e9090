package sdf

import (
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// Gazebo 10.1 shows the upper left quarter of a texture at each of these points.
func TestTexturesLieOnPrimitivesAsInGazebo(t *testing.T) {
	for name, c := range map[string]struct {
		place      mapping
		at, normal geom.Vec3
	}{
		"a plane":           {mapSquare, geom.Vec3{X: -0.2, Y: 0.2}, geom.Vec3{Z: 1}},
		"a box's back":      {mapBox, geom.Vec3{X: -0.5, Y: 0.2, Z: 0.2}, geom.Vec3{X: -1}},
		"a box's left":      {mapBox, geom.Vec3{X: 0.2, Y: 0.5, Z: 0.2}, geom.Vec3{Y: 1}},
		"a box's top":       {mapBox, geom.Vec3{X: 0.2, Y: 0.2, Z: 0.5}, geom.Vec3{Z: 1}},
		"a box's bottom":    {mapBox, geom.Vec3{X: -0.2, Y: 0.2, Z: -0.5}, geom.Vec3{Z: -1}},
		"a cylinder's side": {mapRound(1), geom.Vec3{X: 1, Z: -0.2}, geom.Vec3{X: 1}},
		"a sphere":          {mapSphere, geom.Vec3{X: 0.7, Y: 0.7}, geom.Vec3{X: 1, Y: 1}},
	} {
		if u, v := c.place(c.at, c.normal); math.Abs(u-0.25) > 0.1 || math.Abs(v-0.25) > 0.1 {
			t.Errorf("%s has %v, %v", name, u, v)
		}
	}
}
