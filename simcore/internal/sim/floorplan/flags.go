package floorplan

import (
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// cellFlags says what is known about a cell.
type cellFlags uint8

const (
	touched   cellFlags = 1 << iota // An edge passes through the cell, so the other flags may hold for only part of it.
	covered                         // The body would hit a face that lies over the cell.
	hasFloor                        // There is ground to stand on.
	underside                       // A face at floor height looks down, as the bottom of a box does.
	hollow                          // Inside a wall or a closed object.
	exterior                        // Outside a building that has no way in.
	brink                           // The ground ends or drops in the cell.
)

// open reports whether a robot could stand on the cell.
func (m cellFlags) open() bool { return m&(touched|covered|hollow|hasFloor) == hasFloor }

// floorDip is how far, in metres, the ground may sag below the floor's height and still be floor.
const floorDip = 0.15

//go:norace
func (p *Plan) flagSetter(m cellFlags) spanFunc {
	return func(from, to int) {
		cells := p.flags[from:to]
		for i := range cells {
			cells[i] |= m
		}
	}
}

func (p *Plan) groundShape(t *geom.Triangle) (shape polygon) {
	shape.clip(t, p.floor-floorDip, p.floor+MarkingHeight)
	return shape
}

func (p *Plan) flagGround() {
	m := p.source
	if m.Grid != nil {
		for y := range p.cells.height {
			for x := range p.cells.width {
				switch m.Grid.At(p.cells.centre(x, y)) {
				case scene.Occupied:
					p.flags[y*p.cells.width+x] |= covered
				case scene.Unknown:
					if p.sheet != nil && !p.OffKnownFloor(p.cells.centre(x, y)) {
						p.flags[y*p.cells.width+x] |= hasFloor
					}
				default:
					p.flags[y*p.cells.width+x] |= hasFloor
				}
			}
		}
		return
	}
	for i := range m.Triangles {
		t := &m.Triangles[i]
		low, high := heights(t)
		if high < p.floor-floorDip || low > p.floor+MarkingHeight {
			continue
		}
		shape := p.groundShape(t)
		area := shape.doubleArea()
		if area == 0 {
			continue
		}
		p.ground = append(p.ground, t)
		kind := hasFloor
		if area < 0 && low > p.floor-MarkingHeight {
			kind |= underside
		}
		p.cells.fill(shape.corners(), p.flagSetter(kind))
	}
	if p.sheet != nil {
		p.flagSheet()
	}
}

// flagSheet takes the floor from the sheet. Only between one of its cells that has floor and one that has none do
// the faces at the floor's height decide, which know more exactly where they end.
//
//go:norace
func (p *Plan) flagSheet() {
	s := p.sheet
	if p.source.Ground == scene.PlaneGround && !p.minor && s.base == float64(float32(p.source.Floor)) {
		p.ground = nil
		p.flagSetter(hasFloor)(0, len(p.flags))
	}
	for y := range p.cells.height {
		row := s.local(p.cells.centre(0, y)).Y - 0.5
		for x := range p.cells.width {
			column, flags := s.local(p.cells.centre(x, y)).X-0.5, &p.flags[y*p.cells.width+x]
			if !(row >= 0 && column >= 0 && row < float64(s.height-1) && column < float64(s.width-1)) {
				if !p.endless || p.minor {
					*flags &^= hasFloor
				}
				continue
			}
			first, floors := int(row)*s.width+int(column), 0
			for _, cell := range [...]int{first, first + 1, first + s.width, first + s.width + 1} {
				if s.kinds[cell] == floorCell {
					floors++
				}
			}
			if nearest := int(row+0.5)*s.width + int(column+0.5); floors == 4 || s.kinds[nearest] == floorCell && s.heights != nil && float64(s.heights[nearest]) != s.base {
				*flags |= hasFloor
			} else if floors == 0 {
				*flags &^= hasFloor
			}
		}
	}
}

// flagsAt returns the flags at a point. A cell's own flags hold only for its centre. It never returns touched.
func (p *Plan) flagsAt(at geom.Vec2) cellFlags {
	cell := p.cells.cell(at)
	if cell < 0 {
		if (p.sheet == nil || p.endless) && p.hasGround(at) {
			return hasFloor
		}
		return 0
	}
	if p.flags[cell]&touched == 0 {
		return p.flags[cell]
	}
	// Use the nearest cell that no edge crosses, and that no edge separates from the point.
	const searchCells = 2
	var buffer [32]geom.Segment
	var edges []geom.Segment // Found when first needed: amid dense edges there are many, and no such cell.
	found, nearest := hollow|p.flags[cell]&covered, maxClearance+geom.Mul(2*searchCells, p.cells.side)
	column, row := cell%p.cells.width, cell/p.cells.width
	for y := max(row-searchCells, 0); y <= min(row+searchCells, p.cells.height-1); y++ {
		for x := max(column-searchCells, 0); x <= min(column+searchCells, p.cells.width-1); x++ {
			m, sight := p.flags[y*p.cells.width+x], geom.Segment{A: at, B: p.cells.centre(x, y)}
			if m&touched != 0 {
				continue
			}
			if edges == nil {
				edges = p.NearSolid(buffer[:0], at, 1.5*(searchCells+0.5)*p.cells.side)
			}
			blocks := func(e geom.Segment) bool { return crosses(sight, e) }
			if distance := sight.B.Sub(at).Len(); distance < nearest && !slices.ContainsFunc(edges, blocks) {
				found, nearest = m, distance
			}
		}
	}
	return found
}
