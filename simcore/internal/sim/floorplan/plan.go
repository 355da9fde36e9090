// Package floorplan projects a map to 2D for collision with an upright body. Each triangle is
// clipped to the heights between the floor markings and the top of the body, and seen from above.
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
	// The raster covers the ground up to this many metres beyond the outermost obstacle.
	groundMargin = 25
	// A bucket of edges is this many cells a side.
	bucketCells = 10
)

// Plan is a map's obstacles for one body height. It never changes, so any number of goroutines may use it.
type Plan struct {
	source *scene.Map
	height float64 // Of the body's top above the floor.
	edges  []geom.Segment
	// extent bounds the edges.
	extent  box
	buckets buckets

	cells     raster
	clearance []uint8     // For each cell, in clearanceUnits.
	flags     []cellFlags // For each cell.
	// ground holds the faces at floor height. It is nil in a map without a floor, where all counts as floor.
	ground     []*geom.Triangle
	groundTree func() *groundTree // Made when first needed.
	drops      func() *Drops      // Likewise.
	enclosure  *enclosure         // Nil if there is no building.
}

// New makes the plan for a body of the given height above the floor.
func New(m *scene.Map, bodyHeight float64) *Plan {
	return newPlan(m, m.Floor+MarkingHeight, m.Floor+max(bodyHeight, MarkingHeight))
}

func newPlan(m *scene.Map, bottom, top float64) *Plan {
	p := &Plan{source: m, height: top - m.Floor, extent: emptyBox()}
	var solids []*geom.Triangle
	p.edges, solids = obstacleEdges(m.Triangles, bottom, top)
	for _, e := range p.edges {
		p.extent = p.extent.with(e.A).with(e.B)
	}
	p.cells = chooseRaster(m, p.extent)
	p.buckets = newBuckets(p.cells.coarser(bucketCells), p.edges)
	p.flags = make([]cellFlags, p.cells.size())
	for _, e := range p.edges {
		p.cells.trace(e, p.flagSetter(touched))
	}
	for _, t := range solids {
		var shape polygon
		shape.clip(t, bottom, top)
		p.cells.fill(shape.corners(), p.flagSetter(covered))
	}
	p.measureClearance()
	p.flagGround()
	p.classify(top)
	p.groundTree = sync.OnceValue(p.buildGroundTree)
	p.drops = sync.OnceValue(p.findDrops)
	return p
}

// chooseRaster covers the extent of a map's obstacles with room to spare, and the floor around them.
func chooseRaster(m *scene.Map, extent box) raster {
	whole := box{m.Min.XY(), m.Max.XY()}
	if extent == emptyBox() {
		centre := whole.min.Add(whole.max).Scale(0.5)
		return newRaster(box{centre, centre}.grown(2*groundMargin).intersect(whole).grown(1), spotSpacing/2)
	}
	area := extent.grown(groundMargin).intersect(whole)
	if m.Grid != nil {
		area = whole
	}
	area = area.union(extent.grown(maxClearance))
	size := area.max.Sub(area.min)
	side := max(finestCell, math.Sqrt(size.X*size.Y/maxCells))
	// No edge may touch the border, however large the cells are.
	return newRaster(area.union(extent.grown(geom.Mul(2, side))), side)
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
// distance to the nearest edge to the caller. It does not test whether the point can be reached.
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
	switch m := p.flagsAt(at); {
	case m&covered != 0:
		return ErrSolid
	case m&hollow != 0:
		return ErrHollow
	case m&hasFloor == 0:
		return ErrNoFloor
	}
	return nil
}
