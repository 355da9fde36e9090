package floorplan

import (
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// mark is what is known of a cell.
type mark uint8

const (
	touched   mark = 1 << iota // An edge passes through the cell, so the rest may not hold for all of it.
	covered                    // The body would meet a face that lies over the cell.
	floored                    // There is ground to stand on.
	underside                  // A face at floor height looks down, as the bottom of a box does.
	hollow                     // Inside a wall or a closed object.
	shutOut                    // Outside a building that has no way in.
)

// open reports whether a robot could stand on the cell.
func (m mark) open() bool { return m&(touched|covered|hollow|floored) == floored }

// floorDip is how far, in metres, the ground may sag below the floor's height and still be floor.
const floorDip = 0.15

func (p *Plan) marker(m mark) painter {
	return func(from, to int) {
		cells := p.marks[from:to]
		for i := range cells {
			cells[i] |= m
		}
	}
}

func (p *Plan) groundShape(t *geom.Triangle) (shape polygon) {
	shape.clip(t, p.source.Floor-floorDip, p.source.Floor+MarkingHeight)
	return shape
}

func (p *Plan) markGround() {
	m := p.source
	if m.Grid != nil {
		for y := range p.cells.height {
			for x := range p.cells.width {
				switch m.Grid.At(p.cells.centre(x, y)) {
				case scene.Occupied:
					p.marks[y*p.cells.width+x] |= covered
				case scene.Unknown:
				default:
					p.marks[y*p.cells.width+x] |= floored
				}
			}
		}
		return
	}
	for i := range m.Triangles {
		t := &m.Triangles[i]
		low, high := heights(t)
		if high < m.Floor-floorDip || low > m.Floor+MarkingHeight {
			continue
		}
		shape := p.groundShape(t)
		area := shape.doubleArea()
		if area == 0 {
			continue
		}
		p.ground = append(p.ground, t)
		kind := floored
		if area < 0 && low > m.Floor-MarkingHeight {
			kind |= underside
		}
		p.cells.fill(shape.corners(), p.marker(kind))
	}
}

// markAt describes a point, where a cell's mark describes the cell's centre. It never returns touched.
func (p *Plan) markAt(at geom.Vec2) mark {
	cell := p.cells.cell(at)
	if cell < 0 {
		if p.hasGround(at) {
			return floored
		}
		return 0
	}
	if p.marks[cell]&touched == 0 {
		return p.marks[cell]
	}
	// Ask the nearest whole cell on this side of the edges.
	const reach = 2
	var buffer [32]geom.Segment
	var edges []geom.Segment // Found when first needed: amid dense edges there are many, and no whole cell.
	found, nearest := hollow|p.marks[cell]&covered, maxClearance+geom.Mul(2*reach, p.cells.side)
	column, row := cell%p.cells.width, cell/p.cells.width
	for y := max(row-reach, 0); y <= min(row+reach, p.cells.height-1); y++ {
		for x := max(column-reach, 0); x <= min(column+reach, p.cells.width-1); x++ {
			m, sight := p.marks[y*p.cells.width+x], geom.Segment{A: at, B: p.cells.centre(x, y)}
			if m&touched != 0 {
				continue
			}
			if edges == nil {
				edges = p.Near(buffer[:0], at, 1.5*(reach+0.5)*p.cells.side)
			}
			blocks := func(e geom.Segment) bool { return crosses(sight, e) }
			if distance := sight.B.Sub(at).Len(); distance < nearest && !slices.ContainsFunc(edges, blocks) {
				found, nearest = m, distance
			}
		}
	}
	return found
}
