package scene

import (
	"image"
	"iter"

	"paddock/simcore/internal/sim/geom"
)

// WallHeight is how high, in metres, the occupied cells of a grid stand.
const WallHeight = 2.0

// FromGrid makes a map in which occupied cells are walls, on a floor at the given height.
func FromGrid(name string, g *Grid, floor float64) (*Map, error) {
	// Counting first refuses a noisy image before its triangles are allocated.
	quads := countQuads(g)
	if 2*quads > MaxTriangles {
		return nil, TooLarge("triangles in the walls of its occupied cells", MaxTriangles)
	}
	triangles := appendFlatQuad(make([]geom.Triangle, 0, 2*quads), rectangle(g.Origin, g.Corner(g.Width, g.Height)), floor)
	for a, b := range walls(g) {
		if a.X == b.X || a.Y == b.Y {
			triangles = appendWall(triangles, geom.Segment{A: g.Corner(a.X, a.Y), B: g.Corner(b.X, b.Y)}, floor, floor+WallHeight)
		} else {
			triangles = appendFlatQuad(triangles, rectangle(g.Corner(a.X, a.Y), g.Corner(b.X, b.Y)), floor+WallHeight)
		}
	}
	m, err := newMap(name, triangles)
	if err != nil {
		return nil, err
	}
	m.Floor, m.Grid = floor, g
	return m, nil
}

// countQuads counts the quads that FromGrid would make, and stops once there are too many.
func countQuads(g *Grid) int {
	quads := 1
	for range walls(g) {
		quads++
		if 2*quads > MaxTriangles {
			break
		}
	}
	return quads
}

// walls yields pairs of cells' corners: the ends of each straight side of the occupied cells,
// with the cells on its left, and the diagonals of rectangles that cover their tops.
func walls(g *Grid) iter.Seq2[image.Point, image.Point] {
	return func(yield func(a, b image.Point) bool) {
		wanted := true
		// stretch is a side that is still growing. It runs forwards if its direction is 1, backwards if -1.
		type stretch struct {
			from      image.Point
			direction int8
		}
		turn := func(s *stretch, at image.Point, direction int8) {
			switch s.direction {
			case 1:
				wanted = wanted && yield(s.from, at)
			case -1:
				wanted = wanted && yield(at, s.from)
			}
			*s = stretch{at, direction}
		}
		columns := make([]stretch, g.Width+1)
		below := make([]int8, g.Width+1) // 1 where the row before is occupied.
		for y := 0; y <= g.Height && wanted; y++ {
			cells := g.Cells[y*g.Width : min(y+1, g.Height)*g.Width]
			var row stretch
			left, start := int8(0), 0
			for x := range columns {
				here := int8(0)
				if x < len(cells) && cells[x] == Occupied {
					here = 1
				}
				if direction := here - below[x]; direction != row.direction {
					turn(&row, image.Pt(x, y), direction)
				}
				if direction := left - here; direction != columns[x].direction {
					turn(&columns[x], image.Pt(x, y), direction)
				}
				if here > left {
					start = x
				} else if here < left {
					wanted = wanted && yield(image.Pt(start, y), image.Pt(x, y+1))
				}
				left, below[x] = here, here
			}
		}
	}
}
