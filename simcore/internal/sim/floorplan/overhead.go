package floorplan

import "math"

// overheadCells is the spacing, in cells, at which overhead faces are sampled.
// It is odd, so that each point is the centre of a cell.
const overheadCells = 5

// overheadMap holds the lowest face overhead at each cell of a coarse raster.
type overheadMap struct {
	raster
	heights []float32 // Above the floor; infinite under the open sky.
	upward  []bool
}

func (p *Plan) findOverhead(top float64) *overheadMap {
	f := p.cells.coarser(overheadCells)
	l := &overheadMap{f, make([]float32, f.size()), make([]bool, f.size())}
	for i := range l.heights {
		l.heights[i] = float32(math.Inf(1))
	}
	var shape polygon
	for i := range p.source.Triangles {
		t := &p.source.Triangles[i]
		low, high := heights(t)
		if high <= top || t[1].Vec3().XY().Sub(t[0].Vec3().XY()).Cross(t[2].Vec3().XY().Sub(t[0].Vec3().XY())) == 0 {
			continue
		}
		shape.clip(t, top, high)
		height, upward := float32(high-p.source.Floor), shape.doubleArea() > 0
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
