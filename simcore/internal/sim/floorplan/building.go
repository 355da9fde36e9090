package floorplan

import "paddock/simcore/internal/sim/geom"

// A map has a building if it encloses this share of the box around its obstacles,
// or this many square metres. Otherwise it is a yard, and all of its floor counts.
const (
	minBuildingShare = 0.2
	minBuildingArea  = 100
	// Unless the ground has no end, it must also hold this share of the floor. A shed does not.
	minFloorShare = 0.02
)

// enclosure tells indoors from outdoors, even through an open door: a cell is
// indoors if there is an obstacle on each of its four sides, however far away.
type enclosure struct{ rows, columns []interval }

// interval reaches from the first to the last touched cell of a row or column.
type interval struct{ first, last int }

func (v interval) contains(i int) bool { return v.first < i && i < v.last }

func (v *interval) extend(i int) {
	if v.last == 0 { // No edge touches the raster's border, so this one is the first.
		v.first = i
	}
	v.last = i
}

// findBuilding sets the enclosure, and flags as exterior the ground around a building with no way in.
//
//go:norace
func (p *Plan) findBuilding(runs []run) {
	width := p.cells.width
	e := &enclosure{make([]interval, p.cells.height), make([]interval, width)}
	for y := range e.rows {
		for x, m := range p.flags[y*width:][:width] {
			if m&touched != 0 {
				e.rows[y].extend(x)
				e.columns[x].extend(y)
			}
		}
	}
	floor, indoors, fromOutside := 0, 0, 0
	for _, r := range runs {
		y := int(r.from) / width
		for cell := int(r.from); cell < int(r.to); cell++ {
			if !p.flags[cell].open() {
				continue
			}
			floor++
			if x := cell - y*width; e.rows[y].contains(x) && e.columns[x].contains(y) {
				indoors++
				if r.region == 0 {
					fromOutside++
				}
			}
		}
	}
	if indoors == 0 || p.area(indoors) < min(minBuildingShare*p.extent.area(), minBuildingArea) {
		return
	}
	if p.sheet != nil && !p.endless && p.source.Grid == nil && float64(indoors) < geom.Mul(minFloorShare, float64(floor)) {
		return
	}
	p.enclosure = e
	if 4*fromOutside < indoors {
		for _, r := range runs {
			if r.region == 0 {
				p.flagSetter(exterior)(int(r.from), int(r.to))
			}
		}
	}
}

// indoors reports whether a point is inside the building. It is always true in a map without one.
func (p *Plan) indoors(at geom.Vec2) bool {
	if p.enclosure == nil {
		return true
	}
	cell := p.cells.cell(at)
	x, y := cell%p.cells.width, cell/p.cells.width
	return cell >= 0 && p.enclosure.rows[y].contains(x) && p.enclosure.columns[x].contains(y)
}
