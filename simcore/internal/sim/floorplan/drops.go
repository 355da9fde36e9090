package floorplan

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// minFloorShare is how much of the box round the obstacles a mesh's floor must cover for its
// edges to count. Less is a rug or a stair tread in a model that has only walls.
const minFloorShare = 0.25

// Drops knows where a mesh's floor ends, or has a hole. It never changes.
type Drops struct {
	plan *Plan
	// whole is set for each of the plan's buckets that is floor all over. It is a hundred
	// times smaller than the raster, and answers nearly every question.
	whole []bool
}

// Drops returns nil for a map that has no floor of its own to fall from, such as a grid.
func (p *Plan) Drops() *Drops { return p.drops() }

func (p *Plan) findDrops() *Drops {
	if p.ground == nil {
		return nil
	}
	d := &Drops{p, make([]bool, p.buckets.size())}
	counts, total := make([]uint8, len(d.whole)), 0
	for y := range p.cells.height {
		row := counts[y/bucketCells*p.buckets.width:]
		for x, m := range p.flags[y*p.cells.width:][:p.cells.width] {
			if m&hasFloor != 0 {
				row[x/bucketCells]++
				total++
			}
		}
	}
	if p.area(total) < geom.Mul(minFloorShare, p.extent.area()) {
		return nil
	}
	for i, count := range counts {
		d.whole[i] = count == bucketCells*bucketCells
	}
	return d
}

// Between reports whether a body of that width would leave the floor on a short move. It does
// so when its centre passes the edge, unless it spans the gap, as at a seam or a door's sill.
func (d *Drops) Between(from, to geom.Vec2, width float64) bool {
	if bucket := d.plan.buckets.cell(to); bucket >= 0 && d.whole[bucket] {
		return false
	}
	return !d.supports(to, width) && d.supports(from, width)
}

func (d *Drops) supports(at geom.Vec2, width float64) bool {
	if d.floorAt(at) {
		return true
	}
	const diagonal = math.Sqrt2 / 2
	for _, way := range [...]geom.Vec2{{X: 1}, {Y: 1}, {X: diagonal, Y: diagonal}, {X: diagonal, Y: -diagonal}} {
		if d.gap(at, way, width)+d.gap(at, way.Scale(-1), width) <= width+geom.Mul(2, d.plan.cells.side) {
			return true
		}
	}
	return false
}

// gap returns how far it is to the floor in a direction, or infinity if that is beyond limit.
func (d *Drops) gap(at, way geom.Vec2, limit float64) float64 {
	side := d.plan.cells.side
	for distance := side; distance <= limit+side; distance += side {
		if d.floorAt(at.Add(way.Scale(distance))) {
			return distance
		}
	}
	return math.Inf(1)
}

func (d *Drops) floorAt(at geom.Vec2) bool {
	if cell := d.plan.cells.cell(at); cell >= 0 {
		return d.plan.flags[cell]&hasFloor != 0
	}
	return d.plan.hasGround(at)
}
