package floorplan

import (
	"math"
	"math/bits"

	"paddock/simcore/internal/sim/geom"
)

// flatten returns those parts of the triangles that may lie between two heights above a sheet's ground,
// lowered by the ground's height. So what a body meets on uneven ground is found as on a level floor.
// If cropped, it leaves out what is not over the sheet's raster.
func (s *sheet) flatten(triangles []geom.Triangle, bottom, top float64, cropped bool) (flat []geom.Triangle) {
	bounds, cutter := s.newHeightBounds(), &divider{raster: &s.raster}
	var wall bool
	emit := func(f *facet, ground func(geom.Vec2) float64) {
		vertex := func(p geom.Vec3) geom.Vertex {
			return geom.Vertex{float32(p.X), float32(p.Y), float32(p.Z - ground(p.XY()))}
		}
		for i := 2; i < f.count; i++ {
			t := geom.Triangle{vertex(f.points[0]), vertex(f.points[i-1]), vertex(f.points[i])}
			if low, high := heights(&t); high >= bottom && low <= top {
				flat = append(flat, t)
			}
		}
	}
	visit := func(f *facet, cells cellBlock) (done bool) {
		low, high := f.heights()
		least, most := bounds.of(cells)
		switch {
		case high < least+bottom || low > most+top:
		case least == most:
			emit(f, func(geom.Vec2) float64 { return least })
		case cells.span() > 1:
			return false
		default:
			cell, centre := cells.bottom*s.width+cells.left, s.centre(cells.left, cells.bottom)
			z, slope := float64(s.heights[cell]), s.slopeAt(cells.left, cells.bottom)
			if foot, isLedge := s.feet[cell]; isLedge && wall {
				z = float64(foot)
			} else if !wall && low < z+bottom+geom.Mul(2, s.climb) && bottom <= s.step {
				z += s.climb // The ground itself may bend within the cell.
			}
			emit(f, func(at geom.Vec2) float64 { return z + slope.Dot(at.Sub(centre)) })
		}
		return true
	}
	for i := range triangles {
		t := &triangles[i]
		if low, high := heights(t); high < bounds.least+bottom || low > bounds.most+top {
			continue
		}
		cells := s.blockOf(triangleBounds(t))
		if cells.empty() && cropped {
			continue
		}
		if cells.empty() {
			cell := s.nearest(t[0].Vec3().XY())
			cells = cellBlock{cell % s.width, cell%s.width + 1, cell / s.width, cell/s.width + 1}
		}
		wall = isWall(normal(t))
		cutter.divide(t, cells, visit)
	}
	return flat
}

// slopeAt returns the ground's gradient in a cell. Taking the gentler side along each axis leaves a step out of it.
func (s *sheet) slopeAt(x, y int) geom.Vec2 {
	if x == 0 || y == 0 || x == s.width-1 || y == s.height-1 {
		return geom.Vec2{}
	}
	cell := y*s.width + x
	along := func(stride int) float64 {
		before, after := float64(s.heights[cell]-s.heights[cell-stride]), float64(s.heights[cell+stride]-s.heights[cell])
		if (before < 0) != (after < 0) {
			return 0
		}
		return geom.Mul(math.Copysign(min(math.Abs(before), math.Abs(after), s.climb), before), s.perSide)
	}
	return geom.Vec2{X: along(1), Y: along(s.width)}
}

// heightBounds holds the least and the greatest height in squares of cells. Those of layer k are 2^k cells a side.
type heightBounds struct {
	least, most float64 // Of the whole sheet.
	layers      []boundsLayer
}

type boundsLayer struct {
	width  int
	ranges [][2]float32
}

//go:norace
func (s *sheet) newHeightBounds() *heightBounds {
	b := &heightBounds{least: s.base, most: s.base}
	if s.heights == nil {
		return b
	}
	layer := boundsLayer{s.width, make([][2]float32, s.size())}
	for cell, z := range s.heights {
		layer.ranges[cell] = [2]float32{z, z}
	}
	for cell, foot := range s.feet {
		layer.ranges[cell][0] = foot
	}
	for b.layers = append(b.layers, layer); len(layer.ranges) > 1; b.layers = append(b.layers, layer) {
		finer, height := layer, len(layer.ranges)/layer.width
		layer = boundsLayer{width: (finer.width + 1) / 2}
		layer.ranges = make([][2]float32, layer.width*((height+1)/2))
		for cell := range layer.ranges {
			x, y := cell%layer.width*2, cell/layer.width*2
			layer.ranges[cell] = finer.within(x, min(x+1, finer.width-1), y, min(y+1, height-1))
		}
	}
	b.least, b.most = float64(layer.ranges[0][0]), float64(layer.ranges[0][1])
	return b
}

// within joins the ranges where two columns and two rows cross.
func (l *boundsLayer) within(left, right, bottom, top int) [2]float32 {
	a, b, c, d := l.ranges[bottom*l.width+left], l.ranges[bottom*l.width+right], l.ranges[top*l.width+left], l.ranges[top*l.width+right]
	return [2]float32{min(a[0], b[0], c[0], d[0]), max(a[1], b[1], c[1], d[1])}
}

// of returns bounds on the ground's height in a block, which are exact for a single cell.
func (b *heightBounds) of(cells cellBlock) (least, most float64) {
	if b.layers == nil {
		return b.least, b.most
	}
	k := min(bits.Len(uint(cells.span()-1)), len(b.layers)-1)
	bounds := b.layers[k].within(cells.left>>k, (cells.right-1)>>k, cells.bottom>>k, (cells.top-1)>>k)
	return float64(bounds[0]), float64(bounds[1])
}
