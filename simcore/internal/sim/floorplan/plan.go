// Package floorplan finds where an upright body can stand in a map, and projects the map to 2D for collision
// with it. Each triangle is clipped to the heights between a step above the ground and the top of the body, and seen from above.
//
// Obstacle edges are exact. What lies between them (open floor, the inside of a crate,
// the world outside) is worked out on a raster of 5 cm cells, which grow on maps of
// more than 50,000 square metres. Results have the same bits on every processor.
//
// The loops that fill a raster are marked norace. No other goroutine has their memory yet, and the detector slows them tenfold.
package floorplan

import (
	"errors"
	"math"
	"sync"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// MarkingHeight is how far, in metres, something may rise from flat ground and be driven over.
const MarkingHeight = 0.02

const (
	finestCell = 0.05
	maxCells   = 20_000_000
	// The raster covers the ground up to this many metres beyond the outermost obstacle.
	groundMargin = 25
	// A bucket of edges is this many cells a side.
	bucketCells = 10
)

// Plan is a map's obstacles for one body, on one sheet of ground. It never changes, so any number of goroutines may use it.
type Plan struct {
	// Index is its place among its terrain's plans.
	Index int

	source *scene.Map
	// footing has no sheet on flat ground.
	footing
	floor  float64 // The ground's usual height.
	height float64 // Of the body's top above the ground.
	// edges has the outlines of obstacles, and after those the brinks.
	edges      []geom.Segment
	solidEdges int
	// extent bounds the obstacles.
	extent  box
	buckets buckets

	cells          raster
	clearance      []uint8     // For each cell, in clearanceUnits.
	leastClearance []uint8     // The same for each tile of cells.
	flags          []cellFlags // For each cell.
	// ground holds the faces at the floor's height. It is nil in a map without a floor, where all counts as floor.
	ground     []*geom.Triangle
	groundTree func() *groundTree // Made when first needed.
	enclosure  *enclosure         // Nil if there is no building.

	// siblings are the plans of all sheets of its map, whose levels have these heights from lowestLevel up.
	siblings    []*Plan
	levels      []float64
	lowestLevel int
}

// DefaultBody returns one of that height, with the limits that a model has unless it sets others.
func DefaultBody(height float64) Body {
	return Body{Height: height, MaxStep: MarkingHeight, MaxSlope: 10 * math.Pi / 180, MaxGap: 0.3, Reach: 1}
}

// New makes the main floor's plan for the default body of that height.
func New(m *scene.Map, bodyHeight float64) *Plan {
	return NewTerrain(m, DefaultBody(bodyHeight)).Level(0)
}

// newPlan takes what lies between two heights above the ground for obstacles. With no footing, the ground is flat.
func newPlan(m *scene.Map, on *footing, bottom, top float64) *Plan {
	p := &Plan{source: m, floor: m.Floor, extent: emptyBox()}
	if on != nil {
		p.footing, p.floor = *on, on.sheet.base
	}
	triangles := m.Triangles
	if p.flat() && !p.minor {
		bottom, top = p.floor+bottom, p.floor+top
		p.height = top - p.floor
	} else {
		triangles, p.height = p.sheet.flatten(triangles, bottom, top, p.minor), top
	}
	var solids []*geom.Triangle
	p.edges, solids = obstacleEdges(triangles, bottom, top)
	for _, e := range p.edges {
		p.extent = p.extent.with(e.A).with(e.B)
	}
	bounded := p.extent
	if p.solidEdges = len(p.edges); p.sheet != nil {
		p.edges = append(p.edges, p.sheet.brinks...)
		for _, e := range p.sheet.brinks {
			bounded = bounded.with(e.A).with(e.B)
		}
	}
	if p.minor {
		p.cells = newRaster(box{p.sheet.origin, p.sheet.centre(p.sheet.width, p.sheet.height)}.grown(maxClearance), p.sheet.side)
	} else {
		p.cells = chooseRaster(m, bounded)
	}
	p.buckets = newBuckets(p.cells.coarser(bucketCells), p.edges)
	p.flags = make([]cellFlags, p.cells.size())
	for _, e := range p.edges[:p.solidEdges] {
		p.cells.trace(e, p.flagSetter(touched))
	}
	for _, e := range p.edges[p.solidEdges:] {
		p.cells.trace(e, p.flagSetter(brink))
	}
	for _, t := range solids {
		var shape polygon
		shape.clip(t, bottom, top)
		p.cells.fill(shape.corners(), p.flagSetter(covered))
	}
	p.measureClearance()
	p.flagGround()
	if !p.minor {
		p.classify()
	}
	p.groundTree = sync.OnceValue(p.buildGroundTree)
	return p
}

// translate moves a plan of m.Local() to the world's frame.
func (p *Plan) translate(m *scene.Map) {
	by := m.Offset
	if p.source = m; by == (geom.Vec2{}) {
		return
	}
	for i, e := range p.edges {
		p.edges[i] = geom.Segment{A: e.A.Add(by), B: e.B.Add(by)}
	}
	p.extent = box{p.extent.min.Add(by), p.extent.max.Add(by)}
	p.cells.origin, p.buckets.origin = p.cells.origin.Add(by), p.buckets.origin.Add(by)
	if p.sheet != nil {
		p.sheet.origin, p.sheet.tiles.origin = p.sheet.origin.Add(by), p.sheet.tiles.origin.Add(by)
		for i, incline := range p.sheet.inclines {
			p.sheet.inclines[i].At = incline.At.Add(geom.Vec3{X: by.X, Y: by.Y})
		}
	}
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
func (p *Plan) Edges() []geom.Segment { return p.edges[:p.solidEdges] }

// Brinks returns the lines where the ground ends or drops. The caller must not change them.
func (p *Plan) Brinks() []geom.Segment { return p.edges[p.solidEdges:] }

// Ledges returns those brinks that have ground at the bottom, as along a plank.
func (p *Plan) Ledges() (ledges []geom.Segment) {
	isLedge := func(at geom.Vec2) bool {
		_, found := p.sheet.feet[p.sheet.nearest(at)]
		return found
	}
	for _, e := range p.Brinks() {
		if isLedge(e.A) || isLedge(e.B) || isLedge(e.A.Add(e.B).Scale(0.5)) {
			ledges = append(ledges, e)
		}
	}
	return ledges
}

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
			if p.sheet == nil || p.OffKnownFloor(at) {
				return ErrUnknown
			}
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
