package floorplan

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// box is an axis-aligned rectangle.
type box struct{ min, max geom.Vec2 }

func emptyBox() box {
	return box{geom.Vec2{X: math.Inf(1), Y: math.Inf(1)}, geom.Vec2{X: math.Inf(-1), Y: math.Inf(-1)}}
}

func least(a, b geom.Vec2) geom.Vec2 { return geom.Vec2{X: min(a.X, b.X), Y: min(a.Y, b.Y)} }
func most(a, b geom.Vec2) geom.Vec2  { return geom.Vec2{X: max(a.X, b.X), Y: max(a.Y, b.Y)} }

func (b box) with(p geom.Vec2) box { return box{least(b.min, p), most(b.max, p)} }
func (b box) intersect(o box) box  { return box{most(b.min, o.min), least(b.max, o.max)} }
func (b box) union(o box) box      { return box{least(b.min, o.min), most(b.max, o.max)} }
func (b box) area() float64        { return geom.Mul(max(0, b.max.X-b.min.X), max(0, b.max.Y-b.min.Y)) }

func (b box) contains(p geom.Vec2) bool {
	return p.X >= b.min.X && p.X <= b.max.X && p.Y >= b.min.Y && p.Y <= b.max.Y
}

func (b box) grown(by float64) box {
	return box{b.min.Sub(geom.Vec2{X: by, Y: by}), b.max.Add(geom.Vec2{X: by, Y: by})}
}

// raster is a grid of square cells on the floor. Cells are numbered row by row.
type raster struct {
	origin        geom.Vec2
	side, perSide float64 // A cell's side in metres, and its inverse.
	width, height int
}

// newRaster covers an area with cells whose centres lie on multiples of their side.
// Walls tend to have round coordinates, and so run through the middle of a cell.
func newRaster(area box, side float64) raster {
	x, y := math.Round(area.min.X/side), math.Round(area.min.Y/side)
	return raster{
		origin: geom.Vec2{X: x - 0.5, Y: y - 0.5}.Scale(side), side: side, perSide: 1 / side,
		width: int(math.Round(area.max.X/side)-x) + 1, height: int(math.Round(area.max.Y/side)-y) + 1,
	}
}

// coarser returns a raster in which each cell holds n by n of f's.
func (f *raster) coarser(n int) raster {
	side := geom.Mul(f.side, float64(n))
	return raster{f.origin, side, 1 / side, (f.width + n - 1) / n, (f.height + n - 1) / n}
}

func (f *raster) area(cells int) float64 { return geom.Mul(float64(cells), f.side*f.side) }

func (f *raster) size() int { return f.width * f.height }

// local gives a point in cells from the origin.
func (f *raster) local(p geom.Vec2) geom.Vec2 { return p.Sub(f.origin).Scale(f.perSide) }

func (f *raster) centre(x, y int) geom.Vec2 {
	return f.origin.Add(geom.Vec2{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Scale(f.side))
}

func (f *raster) locate(p geom.Vec2) (column, row int, inside bool) {
	x, y := (p.X-f.origin.X)*f.perSide, (p.Y-f.origin.Y)*f.perSide
	return int(x), int(y), x >= 0 && y >= 0 && x < float64(f.width) && y < float64(f.height)
}

// cell returns the number of the cell that contains p, or -1.
func (f *raster) cell(p geom.Vec2) int {
	if column, row, inside := f.locate(p); inside {
		return row*f.width + column
	}
	return -1
}

// between returns the cells from the one that holds low to the one that holds high,
// as a half-open range within 0 to n.
func between(low, high float64, n int) (from, to int) {
	if !(high >= 0 && low < float64(n)) {
		return 0, 0
	}
	return int(max(low, 0)), int(min(high, float64(n-1))) + 1
}

// spanFunc is called with the cells [from, to), which lie in one row.
type spanFunc func(from, to int)

// trace visits every cell that a segment touches.
func (f *raster) trace(s geom.Segment, visit spanFunc) {
	const epsilon = 1e-6 // In cells; far more than rounding can move a point.
	a, b := f.local(s.A), f.local(s.B)
	if a.Y > b.Y {
		a, b = b, a
	}
	firstRow, endRow := between(a.Y-epsilon, b.Y+epsilon, f.height)
	for y := firstRow; y < endRow; y++ {
		enter, leave := a.X, b.X
		if low := float64(y) - epsilon; a.Y < low && low <= b.Y {
			enter = crossing(a, b, low)
		}
		if high := float64(y+1) + epsilon; a.Y <= high && high < b.Y {
			leave = crossing(a, b, high)
		}
		from, to := between(min(enter, leave)-epsilon, max(enter, leave)+epsilon, f.width)
		visit(y*f.width+from, y*f.width+to)
	}
}

// crossing returns the X at which the line through a and b reaches y.
func crossing(a, b geom.Vec2, y float64) float64 {
	return a.X + geom.Mul(b.X-a.X, (y-a.Y)/(b.Y-a.Y))
}

// fill visits every cell whose centre is in a convex polygon.
//
//go:norace
func (f *raster) fill(corners []geom.Vec2, visit spanFunc) {
	const epsilon = 1e-4 // In cells; closes the seams between neighbouring faces.
	var local [maxCorners]geom.Vec2
	low, high := math.Inf(1), math.Inf(-1)
	for i, c := range corners {
		local[i] = f.local(c)
		low, high = min(low, local[i].Y), max(high, local[i].Y)
	}
	firstRow, endRow := between(low+0.5-epsilon, high-0.5+epsilon, f.height)
	for y := firstRow; y < endRow; y++ {
		centre := min(max(float64(y)+0.5, low), high)
		left, right := math.Inf(1), math.Inf(-1)
		a := local[len(corners)-1]
		for _, b := range local[:len(corners)] {
			if a.Y != b.Y && min(a.Y, b.Y) <= centre && centre <= max(a.Y, b.Y) {
				x := crossing(a, b, centre)
				left, right = min(left, x), max(right, x)
			}
			a = b
		}
		if from, to := between(left+0.5-epsilon, right-0.5+epsilon, f.width); from < to {
			visit(y*f.width+from, y*f.width+to)
		}
	}
}
