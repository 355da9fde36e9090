package scene

import (
	"fmt"
	"image"
	"iter"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// GridWalls is how high, in metres, the occupied cells of a grid stand, unless a lidar or the next level needs otherwise.
const GridWalls = 2.0

// FromGrid makes a map in which occupied cells are walls of that height, on a floor at the given one.
func FromGrid(name string, grid *Grid, floor, height float64) (*Map, error) {
	// Within this many metres of the origin, float32 is good to a tenth of a millimetre.
	const near = 1000
	var offset geom.Vec2
	if far := max(math.Abs(grid.Origin.X), math.Abs(grid.Origin.Y)); !(far <= MaxOffset) {
		return nil, fmt.Errorf("%w: its origin is %.0f m away, and the limit is %d m", ErrTooLarge, far, MaxOffset)
	} else if far > near {
		offset = geom.Vec2{X: math.Round(grid.Origin.X), Y: math.Round(grid.Origin.Y)}
	}
	g := new(*grid)
	g.Origin = g.Origin.Sub(offset)
	// Counting first refuses a noisy image before its triangles are allocated.
	quads := countQuads(g)
	if 2*quads > MaxTriangles {
		return nil, TooLarge("triangles in the walls of its occupied cells", MaxTriangles)
	}
	triangles := appendFlatQuad(make([]geom.Triangle, 0, 2*quads), rectangle(g.Origin, g.Corner(g.Width, g.Height)), floor)
	for a, b := range walls(g) {
		if a.X == b.X || a.Y == b.Y {
			triangles = appendWall(triangles, geom.Segment{A: g.Corner(a.X, a.Y), B: g.Corner(b.X, b.Y)}, floor, floor+height)
		} else {
			triangles = appendFlatQuad(triangles, rectangle(g.Corner(a.X, a.Y), g.Corner(b.X, b.Y)), floor+height)
		}
	}
	m, err := FromTriangles(name, triangles)
	if err != nil {
		return nil, err
	}
	m.Floor, m.Grid, m.Offset = floor, grid, offset
	return m, nil
}

// WallHeight returns how high the walls of a map that came from a grid stand.
func (m *Map) WallHeight() float64 { return m.Max.Z - m.Floor }

// SeenFrom returns what sensors see that are at most that high above the ground, or nil if that is Seen.
// A grid says nothing of heights, so its walls are made to rise past them.
func (m *Map) SeenFrom(height float64) (seen []geom.Triangle) {
	const above = 1 // m
	storeys := m.Storeys
	if storeys == nil {
		storeys = []*Map{m}
	}
	tooLow := func(m *Map) bool { return m.Grid != nil && m.Ground != FlatGround && m.WallHeight() < height }
	if !slices.ContainsFunc(storeys, tooLow) {
		return nil
	}
	for i, storey := range storeys {
		first, shift := len(seen), storey.Offset.Sub(m.Offset)
		seen = appendShifted(seen, storey.Seen(), geom.Vec3{X: shift.X, Y: shift.Y})
		top := storey.Floor + height + above
		if i+1 < len(storeys) {
			top = min(top, storeys[i+1].Floor-SlabThickness)
		}
		for k := first; k < len(seen) && tooLow(storey); k++ {
			for corner := range seen[k] {
				if z := &seen[k][corner][2]; *z > float32(storey.Floor) {
					*z = float32(top)
				}
			}
		}
	}
	return seen
}

// SlabThickness (m) is the room that a grid's walls leave under the level above.
const SlabThickness = 0.2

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
