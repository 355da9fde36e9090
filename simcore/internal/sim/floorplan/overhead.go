package floorplan

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// overheadCells is the spacing, in cells, at which overhead faces are sampled.
// It is odd, so that each point is the centre of a cell.
const overheadCells = 5

// overheadMap holds the lowest face overhead at each cell of a coarse raster.
type overheadMap struct {
	raster
	heights []float32 // Above the floor; infinite under the open sky.
	upward  []bool
}

func (p *Plan) findOverhead() *overheadMap {
	f := p.cells.coarser(overheadCells)
	l := &overheadMap{f, make([]float32, f.size()), make([]bool, f.size())}
	for i := range l.heights {
		l.heights[i] = float32(math.Inf(1))
	}
	if !p.flat() {
		p.findOverheadAboveSlopes(l)
		return l
	}
	top := p.floor + p.height
	var shape polygon
	for i := range p.source.Triangles {
		t := &p.source.Triangles[i]
		low, high := heights(t)
		if high <= top || t[1].Vec3().XY().Sub(t[0].Vec3().XY()).Cross(t[2].Vec3().XY().Sub(t[0].Vec3().XY())) == 0 {
			continue
		}
		shape.clip(t, top, high)
		height, upward := float32(high-p.floor), shape.doubleArea() > 0
		if low == high && upward {
			// Where one box stands on another, the lower one's top counts as the lower face.
			height -= 0.001
		}
		f.fill(shape.corners(), func(from, to int) {
			for cell := from; cell < to; cell++ {
				if height < l.heights[cell] {
					l.heights[cell], l.upward[cell] = height, upward
				}
			}
		})
	}
	return l
}

// findOverheadAboveSlopes measures each face from the ground under it.
func (p *Plan) findOverheadAboveSlopes(l *overheadMap) {
	for i := range p.source.Triangles {
		t := &p.source.Triangles[i]
		n := normal(t)
		if n.Z == 0 {
			continue
		}
		l.fill([]geom.Vec2{t[0].Vec3().XY(), t[1].Vec3().XY(), t[2].Vec3().XY()}, func(from, to int) {
			for cell := from; cell < to; cell++ {
				at := l.centre(cell%l.width, cell/l.width)
				height := heightOn(t, gradient(n), at) - float64(p.sheet.heights[p.sheet.nearest(at)])
				if n.Z > 0 {
					height -= 0.001
				}
				if height > p.height && float32(height) < l.heights[cell] {
					l.heights[cell], l.upward[cell] = float32(height), n.Z > 0
				}
			}
		})
	}
}

// countByRegion counts the samples in each region, and the faces over them.
func (l *overheadMap) countByRegion(cells *raster, runs []run, regions []region) {
	const middle = overheadCells / 2
	for _, r := range runs {
		y, from := int(r.from)/cells.width, int(r.from)%cells.width
		if y%overheadCells != middle {
			continue
		}
		region := &regions[r.region]
		for x := (from + middle) / overheadCells; x*overheadCells+middle < from+int(r.to-r.from); x++ {
			cell := y/overheadCells*l.width + x
			region.samples++
			if !math.IsInf(float64(l.heights[cell]), 1) {
				region.overhead++
			}
			if l.heights[cell] < headroom {
				region.lowOverhead++
			}
			if l.upward[cell] {
				region.upwardOverhead++
			}
		}
	}
}
