package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
)

const (
	clearanceUnit = 1.0 / 120 // Metres.
	maxClearance  = 255 * clearanceUnit
	// A tile of leastClearance is eight cells wide.
	tileShift = 3
)

// Clearance returns a lower bound on the distance from a point to the nearest obstacle
// edge. Up to 2 m it is short by at most three cells, which is 0.15 m on all but vast maps.
func (p *Plan) Clearance(at geom.Vec2) float64 {
	if cell := p.cells.cell(at); cell >= 0 {
		return geom.Mul(float64(p.clearance[cell]), clearanceUnit)
	}
	return maxClearance - p.cells.side
}

// RoughClearance is Clearance, but where that is above enough it may give any other lower bound that is. It then reads
// only a raster that is small enough to stay in the cache, which a large fleet needs.
func (p *Plan) RoughClearance(at geom.Vec2, enough float64) float64 {
	if x, y, inside := p.cells.locate(at); inside {
		if least := geom.Mul(float64(p.leastClearance[p.tileOf(x, y)]), clearanceUnit); least > enough {
			return least
		}
	}
	return p.Clearance(at)
}

// Clears reports whether Clearance is above a radius.
func (p *Plan) Clears(at geom.Vec2, radius float64) bool {
	return p.RoughClearance(at, radius) > radius
}

// PrefetchClearance hints that the clearance at a point will soon be asked for.
func (p *Plan) PrefetchClearance(at geom.Vec2) {
	if x, y, inside := p.cells.locate(at); inside {
		cache.Prefetch(&p.leastClearance[p.tileOf(x, y)])
		cache.Prefetch(&p.clearance[y*p.cells.width+x])
	}
}

func (p *Plan) tileOf(x, y int) int { return y>>tileShift*(p.cells.width>>tileShift+1) + x>>tileShift }

// SurelyWithin reports whether the raster alone shows that an edge is nearer to a point than radius. If not, one may still be.
func (p *Plan) SurelyWithin(at geom.Vec2, radius float64) bool {
	const reliable = 1.5 // m
	clearance := p.Clearance(at)
	return clearance < reliable && p.cells.side == finestCell && clearance+4*finestCell < radius
}

// measureClearance finds each cell's distance to the nearest touched cell, by the two
// passes of Meijster, Roerdink and Hesselink's exact distance transform.
//
//go:norace
func (p *Plan) measureClearance() {
	f := &p.cells
	far := uint8(maxClearance/f.side) + 3 // Cells beyond which nothing matters.
	distances := make([]uint8, f.size())
	for i, m := range p.flags {
		switch {
		case m&(touched|brink) != 0:
		case i < f.width:
			distances[i] = far
		default:
			distances[i] = min(far, distances[i-f.width]+1)
		}
	}
	for i := len(distances) - f.width - 1; i >= 0; i-- {
		distances[i] = min(distances[i], distances[i+f.width]+1)
	}

	// The point asked about and the edge may each be half a diagonal from their cell's centre.
	bounds := make([]uint8, int(far)*int(far)+1)
	for squared := range bounds {
		metres := geom.Mul(math.Sqrt(float64(squared))-math.Sqrt2-1e-5, f.side)
		bounds[squared] = uint8(min(max(metres/clearanceUnit, 0), 255))
	}
	envelope := make([]parabola, 0, f.width)
	for y := range f.height {
		spreadRow(distances[y*f.width:][:f.width], far, bounds, envelope)
	}
	p.clearance, p.leastClearance = distances, slices.Repeat([]uint8{math.MaxUint8}, p.tileOf(f.width, f.height)+1)
	for y := range f.height {
		tiles := p.leastClearance[p.tileOf(0, y):]
		for x, clearance := range distances[y*f.width:][:f.width] {
			tiles[x>>tileShift] = min(tiles[x>>tileShift], clearance)
		}
	}
}

// parabola is the squared distance along a row to the nearest touched cell in one column.
type parabola struct{ column, height, lowestFrom int }

func (p parabola) at(x int) int { return (x-p.column)*(x-p.column) + p.height }

// spreadRow replaces distances along columns with bounds[squared distance in any direction].
//
//go:norace
func spreadRow(row []uint8, far uint8, bounds []uint8, envelope []parabola) {
	for x, distance := range row {
		if distance >= far {
			continue
		}
		next := parabola{column: x, height: int(distance) * int(distance)}
		for ; len(envelope) > 0; envelope = envelope[:len(envelope)-1] {
			if last := envelope[len(envelope)-1]; last.at(last.lowestFrom) <= next.at(last.lowestFrom) {
				next.lowestFrom = 1 + (next.at(0)-last.at(0))/(2*(x-last.column))
				break
			}
		}
		envelope = append(envelope, next)
	}
	if len(envelope) == 0 {
		envelope = append(envelope, parabola{height: len(bounds)})
	}
	end := len(row)
	for i := len(envelope) - 1; i >= 0; i-- {
		lowest := envelope[i]
		for x := lowest.lowestFrom; x < end; x++ {
			row[x] = bounds[min(lowest.at(x), len(bounds)-1)]
		}
		end = min(end, lowest.lowestFrom)
	}
}
