// Package scene holds a map in memory: its triangles, in metres with Z up, the heights of its
// levels, and the occupancy grid that it came from, if any. It also has the built-in warehouse and
// the form in which recordings store a map. It reads no map files.
//
// Results are bit-identical on every processor; see package geom.
package scene

import (
	"errors"
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Map is the part of a world that never moves. Nothing changes it once it is made,
// so any number of goroutines may read it.
type Map struct {
	// Name is the file's name without its folder.
	Name      string
	Triangles []geom.Triangle
	// Visuals, unless nil, are what sensors see, and then only bodies meet the Triangles.
	Visuals []geom.Triangle
	// Panels are further triangles that only sensors meet. Coats say how those of Sensed look.
	Panels []geom.Triangle
	Coats  Coats
	// Min and Max bound the triangles.
	Min, Max geom.Vec3
	// Offset is where the triangles' origin lies in the world's frame. It keeps them exact in float32 at UTM's coordinates.
	Offset geom.Vec2
	Ground Ground
	// Floor is the height of the main floor. Levels, if there are others, has the heights of all from the lowest up.
	Floor  float64
	Levels []float64
	// Storeys, if each level came from a map of its own, has those. The Triangles are then all of theirs.
	Storeys []*Map
	// Grid is set when the map came from an occupancy map.
	Grid *Grid
	// Warnings are for the user, one line each, such as that the file may be in millimetres.
	Warnings []string
}

// Seen returns the triangles that sensors see.
func (m *Map) Seen() []geom.Triangle {
	if m.Visuals != nil {
		return m.Visuals
	}
	return m.Triangles
}

// SetVisuals checks and keeps the triangles that sensors see, of which there may be none.
func (m *Map) SetVisuals(triangles []geom.Triangle) error {
	if len(triangles) == 0 {
		m.Visuals = []geom.Triangle{}
		return nil
	}
	_, err := FromTriangles(m.Name, triangles)
	m.Visuals = triangles
	return err
}

// FromTriangles makes a map that keeps the given slice, with its floor at 0. Package floorplan finds the true one.
func FromTriangles(name string, triangles []geom.Triangle) (*Map, error) {
	if len(triangles) == 0 {
		return nil, errors.New("the map has no triangles; export its surfaces as meshes, since points and lines stop nothing")
	}
	if len(triangles) > MaxTriangles {
		return nil, TooLarge("triangles", MaxTriangles)
	}
	m := &Map{Name: name, Triangles: triangles}
	m.Min, m.Max = Bounds(triangles)
	extent := max(-m.Min.X, -m.Min.Y, -m.Min.Z, m.Max.X, m.Max.Y, m.Max.Z)
	if math.IsNaN(extent) || math.IsInf(extent, 0) {
		return nil, ErrNotFinite
	}
	if extent > MaxCoordinate {
		remedy := "if it is in millimetres, give it a scale of 0.001 (--map-scale)"
		if geom.Mul(10, m.Max.Sub(m.Min).Len()) < extent {
			remedy = "move it to the origin in the program that made it, since a mesh keeps too few digits out there"
		}
		return nil, fmt.Errorf("%w: it reaches %.0f m from its origin, and the limit is %d m; %s", ErrTooLarge, extent, MaxCoordinate, remedy)
	}
	return m, nil
}

// Bounds returns the box around one or more triangles. A NaN among them shows in the result.
func Bounds(triangles []geom.Triangle) (least, most geom.Vec3) {
	low, high := triangles[0][0], triangles[0][0]
	for i := range triangles {
		t := &triangles[i]
		for axis := range 3 {
			low[axis] = min(low[axis], t[0][axis], t[1][axis], t[2][axis])
			high[axis] = max(high[axis], t[0][axis], t[1][axis], t[2][axis])
		}
	}
	// Adding zero turns -0, which would be printed, into 0.
	return low.Vec3().Add(geom.Vec3{}), high.Vec3().Add(geom.Vec3{})
}
