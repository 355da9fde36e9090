package floorplan

import "math"

// lidCells is the spacing, in cells, of the points at which lids are looked for.
// It is odd, so that each point is the centre of a cell.
const lidCells = 5

// lids holds the lowest face overhead at each cell of a coarse frame.
type lids struct {
	frame
	heights []float32 // Above the floor; infinite under the open sky.
	upward  []bool
}

func (p *Plan) findLids(top float64) *lids {
	f := p.cells.coarser(lidCells)
	l := &lids{f, make([]float32, f.size()), make([]bool, f.size())}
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
			// Where one box stands on another, the lower one's lid comes first.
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

// tally counts the lids over each region.
func (l *lids) tally(cells *frame, runs []run, regions []region) {
	const middle = lidCells / 2
	for _, r := range runs {
		y, from := int(r.from)/cells.width, int(r.from)%cells.width
		if y%lidCells != middle {
			continue
		}
		region := &regions[r.region]
		for x := (from + middle) / lidCells; x*lidCells+middle < from+int(r.to-r.from); x++ {
			cell := y/lidCells*l.width + x
			region.samples++
			if !math.IsInf(float64(l.heights[cell]), 1) {
				region.lids++
			}
			if l.heights[cell] < headroom {
				region.lowLids++
			}
			if l.upward[cell] {
				region.upwardLids++
			}
		}
	}
}
