// Package floorplan is a map as an upright body meets it: every triangle, clipped to
// the heights from just above floor markings to the top of the body, seen from above.
//
// Obstacle edges are exact. What lies between them (open floor, the inside of a crate,
// the world outside) is worked out on a raster of 5 cm cells, which grow on maps of
// more than 50,000 square metres. Results have the same bits on every processor.
package floorplan

import (
	"errors"
	"math"
	"sync"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// MarkingHeight is how far, in metres, something may rise from the floor and be driven over.
const MarkingHeight = 0.02

const (
	finestCell = 0.05
	maxCells   = 20_000_000
	// The raster follows a ground plane this many metres beyond the last obstacle.
	apron = 25
	// Edges are listed by squares of this many cells a side.
	bucketCells = 10
)

// Plan never changes, so any number of goroutines may use it.
type Plan struct {
	source *scene.Map
	height float64 // Of the body's top above the floor.
	edges  []geom.Segment
	// extent bounds the edges.
	extent  box
	buckets buckets

	cells     frame
	clearance []uint8 // For each cell, in clearanceUnits.
	marks     []mark  // For each cell.
	// ground holds the faces at floor height. It is nil in a map without a floor, which has no rim.
	ground    []*geom.Triangle
	outskirts func() *outskirts // Made when first needed.
	drops     func() *Drops     // Likewise.
	enclosure *enclosure        // Nil if there is no building.
}

// New makes the plan for a body of the given height above the floor.
func New(m *scene.Map, bodyHeight float64) *Plan {
	return newPlan(m, m.Floor+MarkingHeight, m.Floor+max(bodyHeight, MarkingHeight))
}

func newPlan(m *scene.Map, bottom, top float64) *Plan {
	p := &Plan{source: m, height: top - m.Floor, extent: emptyBox()}
	var solids []*geom.Triangle
	p.edges, solids = outline(m.Triangles, bottom, top)
	for _, e := range p.edges {
		p.extent = p.extent.with(e.A).with(e.B)
	}
	p.cells = chooseFrame(m, p.extent)
	p.buckets = newBuckets(p.cells.coarser(bucketCells), p.edges)
	p.marks = make([]mark, p.cells.size())
	for _, e := range p.edges {
		p.cells.trace(e, p.marker(touched))
	}
	for _, t := range solids {
		var shape polygon
		shape.clip(t, bottom, top)
		p.cells.fill(shape.corners(), p.marker(covered))
	}
	p.measureClearance()
	p.markGround()
	p.classify(top)
	p.outskirts = sync.OnceValue(p.findOutskirts)
	p.drops = sync.OnceValue(p.findDrops)
	return p
}

// chooseFrame covers the extent of a map's obstacles with room to spare, and the floor around them.
func chooseFrame(m *scene.Map, extent box) frame {
	whole := box{m.Min.XY(), m.Max.XY()}
	if extent == emptyBox() {
		centre := whole.min.Add(whole.max).Scale(0.5)
		return newFrame(box{centre, centre}.grown(2*apron).intersect(whole).grown(1), spotSpacing/2)
	}
	area := extent.grown(apron).intersect(whole)
	if m.Grid != nil {
		area = whole
	}
	area = area.union(extent.grown(maxClearance))
	size := area.max.Sub(area.min)
	side := max(finestCell, math.Sqrt(size.X*size.Y/maxCells))
	// No edge may touch the rim, however large the cells are.
	return newFrame(area.union(extent.grown(geom.Mul(2, side))), side)
}

// Edges returns the outline of every obstacle. The caller must not change it.
func (p *Plan) Edges() []geom.Segment { return p.edges }

// The reasons that Check gives.
var (
	ErrSolid    = errors.New("it is on top of or inside a solid object")
	ErrHollow   = errors.New("it is inside a wall or a closed object")
	ErrOccupied = errors.New("it is on an occupied cell of the map")
	ErrUnknown  = errors.New("it is on an unknown cell of the map, or beyond the map")
	ErrNoFloor  = errors.New("it is beyond the floor")
)

// Check says why no robot's centre can be at a point, or returns nil. It leaves the
// distance to the nearest edge to the caller. Any room will do, reachable or not.
func (p *Plan) Check(at geom.Vec2) error {
	if grid := p.source.Grid; grid != nil {
		switch grid.At(at) {
		case scene.Occupied:
			return ErrOccupied
		case scene.Unknown:
			return ErrUnknown
		}
		return nil
	}
	switch m := p.markAt(at); {
	case m&covered != 0:
		return ErrSolid
	case m&hollow != 0:
		return ErrHollow
	case m&floored == 0:
		return ErrNoFloor
	}
	return nil
}
