package floorplan

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// cellBlock is a rectangle of cells. Right and top are not part of it.
type cellBlock struct{ left, right, bottom, top int }

func (b cellBlock) empty() bool { return b.left >= b.right || b.bottom >= b.top }
func (b cellBlock) span() int   { return max(b.right-b.left, b.top-b.bottom) }

// blockOf returns the cells that share a point with an area.
func (f *raster) blockOf(area box) (b cellBlock) {
	low, high := f.local(area.min), f.local(area.max)
	b.left, b.right = between(low.X, high.X, f.width)
	b.bottom, b.top = between(low.Y, high.Y, f.height)
	return b
}

// facet is a convex piece of a triangle, in space. Cuts along the four sides of a block leave at most
// seven corners, and the rest is room for rounding.
type facet struct {
	points [12]geom.Vec3
	count  int
}

func (f *facet) corners() []geom.Vec3 { return f.points[:f.count] }

func (f *facet) add(p geom.Vec3) {
	if f.count < len(f.points) {
		f.points[f.count] = p
		f.count++
	}
}

func (f *facet) heights() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range f.corners() {
		low, high = min(low, p.Z), max(high, p.Z)
	}
	return low, high
}

// cut parts a facet where its points' dot product with axis is at. What lies on that line goes to both.
//
//go:norace
func (f *facet) cut(axis geom.Vec2, at float64, before, after *facet) {
	before.count, after.count = 0, 0
	a := f.points[f.count-1]
	for _, b := range f.corners() {
		sideA, sideB := a.XY().Dot(axis)-at, b.XY().Dot(axis)-at
		if sideA < 0 && sideB > 0 || sideA > 0 && sideB < 0 {
			// Cutting from the same end gives both faces of a shared side the same point.
			point := a.Add(b.Sub(a).Scale(sideA / (sideA - sideB)))
			if sideB < 0 {
				point = b.Add(a.Sub(b).Scale(sideB / (sideB - sideA)))
			}
			before.add(point)
			after.add(point)
		}
		if sideB <= 0 {
			before.add(b)
		}
		if sideB >= 0 {
			after.add(b)
		}
		a = b
	}
}

// divider cuts triangles along the sides of a raster's cells.
type divider struct {
	*raster
	stack [40]struct { // A raster has fewer than 2^36 cells.
		facet
		cells cellBlock
	}
}

// divide visits a triangle that lies over a block, and then the parts of it in each half of the block, and so on.
// Visit reports whether it is done with a piece, as it must be with that of a single cell.
//
//go:norace
func (f *divider) divide(t *geom.Triangle, cells cellBlock, visit func(*facet, cellBlock) (done bool)) {
	stack := &f.stack
	stack[0].facet, stack[0].cells = facet{[12]geom.Vec3{t[0].Vec3(), t[1].Vec3(), t[2].Vec3()}, 3}, cells
	for top := 0; top >= 0; {
		if stack[top].count < 3 || visit(&stack[top].facet, stack[top].cells) {
			top--
			continue
		}
		old, first, second := stack[top], &stack[top], &stack[top+1]
		second.cells = old.cells
		if b := old.cells; b.right-b.left == b.span() {
			middle := (b.left + b.right) / 2
			first.cells.right, second.cells.left = middle, middle
			old.cut(geom.Vec2{X: 1}, f.origin.X+geom.Mul(float64(middle), f.side), &first.facet, &second.facet)
		} else {
			middle := (b.bottom + b.top) / 2
			first.cells.top, second.cells.bottom = middle, middle
			old.cut(geom.Vec2{Y: 1}, f.origin.Y+geom.Mul(float64(middle), f.side), &first.facet, &second.facet)
		}
		top++
	}
}
