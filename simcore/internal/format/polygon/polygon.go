// Package polygon splits the faces of a mesh file into triangles.
package polygon

import (
	"math"
	"slices"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// maxTriangulationSteps bounds the work on a file's concave faces to a few seconds.
const maxTriangulationSteps = 200_000_000

// Triangulator splits faces into triangles. A fan would be wrong for an L-shaped floor,
// or for a wall with a doorway, so concave faces are split by ear clipping.
type Triangulator struct {
	// Triangles collects the result of every Add.
	Triangles []geom.Triangle
	// corners says, for each triangle of the latest Add, which of the face's corners it has.
	corners [][3]int
	ring    []corner
	steps   int
}

type corner struct {
	index  int
	vertex geom.Vertex
	flat   geom.Vec2 // In a plane in which the face runs counter-clockwise.
}

// Add appends the triangles of one face, which keep its winding. A point or a line gives none.
func (c *Triangulator) Add(vertices []geom.Vertex) error {
	c.corners = c.corners[:0]
	switch {
	case len(c.Triangles)+len(vertices)-2 > scene.MaxTriangles:
		return scene.TooLarge("triangles", scene.MaxTriangles)
	case len(vertices) < 3:
		return nil
	case len(vertices) == 3:
		c.Triangles, c.corners = append(c.Triangles, geom.Triangle(vertices)), append(c.corners, [3]int{0, 1, 2})
		return nil
	}
	c.flatten(vertices)
	// A face that crosses itself runs out of ears, and what is left of it becomes a fan.
	concave := !c.convex()
	for at, misses := 0, 0; concave && len(c.ring) > 3 && misses < len(c.ring); at %= len(c.ring) {
		c.steps += len(c.ring)
		if c.steps > maxTriangulationSteps {
			return mapfile.Unsupported("its concave faces have too many corners; export it with triangulated faces")
		}
		if before, tip, after := c.around(at); c.isEar(before.flat, tip.flat, after.flat) {
			c.emit(before, tip, after)
			c.ring, misses = slices.Delete(c.ring, at, at+1), 0
		} else {
			at, misses = at+1, misses+1
		}
	}
	for i := 2; i < len(c.ring); i++ {
		c.emit(c.ring[0], c.ring[i-1], c.ring[i])
	}
	return nil
}

func (c *Triangulator) emit(first, second, third corner) {
	c.Triangles = append(c.Triangles, geom.Triangle{first.vertex, second.vertex, third.vertex})
	c.corners = append(c.corners, [3]int{first.index, second.index, third.index})
}

// AppendUVs appends those of the latest Add's triangles, given the place of each of the face's corners.
func (c *Triangulator) AppendUVs(uvs []scene.UV, places [][2]float32) []scene.UV {
	for _, t := range c.corners {
		uvs = append(uvs, scene.UV{places[t[0]], places[t[1]], places[t[2]]})
	}
	return uvs
}

// flatten fills the ring, dropping the axis that is nearest to the face's normal.
func (c *Triangulator) flatten(vertices []geom.Vertex) {
	var sum geom.Vec3
	first := vertices[0].Vec3()
	for i := 2; i < len(vertices); i++ {
		sum = sum.Add(vertices[i-1].Vec3().Sub(first).Cross(vertices[i].Vec3().Sub(first)))
	}
	normal, dropped := [3]float64{sum.X, sum.Y, sum.Z}, 0
	for axis, part := range normal {
		if math.Abs(part) > math.Abs(normal[dropped]) {
			dropped = axis
		}
	}
	x, y := (dropped+1)%3, (dropped+2)%3
	if normal[dropped] < 0 {
		x, y = y, x
	}
	c.ring = c.ring[:0]
	for i, v := range vertices {
		c.ring = append(c.ring, corner{i, v, geom.Vec2{X: float64(v[x]), Y: float64(v[y])}})
	}
}

func (c *Triangulator) around(i int) (before, tip, after corner) {
	n := len(c.ring)
	return c.ring[(i+n-1)%n], c.ring[i], c.ring[(i+1)%n]
}

// turn is positive if the path from a through b to p turns left.
func turn(a, b, p geom.Vec2) float64 { return b.Sub(a).Cross(p.Sub(a)) }

func (c *Triangulator) convex() bool {
	for i := range c.ring {
		if before, tip, after := c.around(i); turn(before.flat, tip.flat, after.flat) < 0 || before.flat == tip.flat {
			return false
		}
	}
	return true
}

func (c *Triangulator) isEar(before, tip, after geom.Vec2) bool {
	if bend := turn(before, tip, after); bend <= 0 {
		return bend == 0 // Cutting off a straight corner changes nothing.
	}
	return !slices.ContainsFunc(c.ring, func(other corner) bool {
		p := other.flat
		return turn(before, tip, p) >= 0 && turn(tip, after, p) >= 0 && turn(after, before, p) >= 0 &&
			p != before && p != tip && p != after
	})
}
