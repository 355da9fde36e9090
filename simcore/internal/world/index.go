package world

import (
	"math"
	"slices"

	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/raycast"
)

const (
	// cellSize (m) keeps both a contact test and a 12 m scan to a few runs of cells.
	cellSize = 2
	// A body widens every look-up in its grid by its reach. So those beyond largeReach (m)
	// have a grid of their own, and the few beyond vastReach (m) are only listed.
	largeReach, vastReach = 1.5, 16
	// maxRecent is how many bodies may be put down before the grids are sorted again.
	maxRecent = 128
)

// index finds the bodies near a point, at a cost that does not grow with the fleet.
// It is sorted afresh in every tick.
type index struct {
	floor           float64
	discs           grid
	polygons        grid
	large           grid
	vast, filedVast []*solid
	recent          []*solid // put down since the sort
	arrivals        int      // counts the bodies that were put down
	stride          float64  // m: one tick at the top speed of any body
}

// drift (m) bounds how far a body is from where it was sorted, float32's rounding included.
func (x *index) drift() float64 { return x.stride + 0.02 }

// grid holds bodies sorted by cell, row after row. Cell coordinates wrap round, so
// its size follows the number of bodies and not the area that they cover.
type grid struct {
	mask       int     // cells along a side, less one
	starts     []int32 // where each cell's run begins, and the last one ends
	solids     []*solid
	cylinders  []raycast.Cylinder // in the order of solids, as ray casting wants them
	reach      float64            // of the widest body
	unsorted   []filed
	filedReach float64
}

// filed is all that sorting needs of a body, so that it need not visit the body again.
type filed struct {
	solid       *solid
	cylinder    raycast.Cylinder
	column, row int32
}

func (w *World) reindex() {
	for _, r := range w.robots {
		w.index.file(&r.solid)
	}
	w.finishIndex()
}

// finishIndex replaces the index, once every robot has been filed.
func (w *World) finishIndex() {
	x := &w.index
	for _, thing := range w.things {
		x.file(&thing.solid)
	}
	x.discs.sort()
	x.polygons.sort()
	x.large.sort()
	x.vast, x.filedVast, x.recent = x.filedVast, x.vast[:0], x.recent[:0]
}

// file notes where a body is for the next sort. Look-ups are not affected until then.
func (x *index) file(s *solid) {
	switch {
	case s.lifted:
	case s.reach > vastReach:
		x.filedVast = append(x.filedVast, s)
	case s.reach > largeReach:
		x.large.file(s, x.floor)
	case len(s.corners) == 0:
		x.discs.file(s, x.floor)
	default:
		x.polygons.file(s, x.floor)
	}
}

// putDown brings a body into the world at pose. It moves at up to topSpeed from then on.
func (w *World) putDown(s *solid, pose geom.Pose, topSpeed float64) {
	s.place(pose)
	s.lifted = false
	w.index.stride = max(w.index.stride, geom.Mul(topSpeed, dt))
	w.index.arrivals++
	w.index.recent = append(w.index.recent, s)
	if len(w.index.recent) > maxRecent+len(w.robots)/256 {
		w.reindex()
	}
}

// near returns, in no fixed order, at least the bodies other than self that come within
// radius of a point. The result is valid until the next call.
func (p *prober) near(at geom.Vec2, radius float64, self *solid) []*solid {
	if p.bodies == nil {
		return nil
	}
	found := p.neighbors[:0]
	x, y, spread := float32(at.X), float32(at.Y), float32(radius+p.bodies.drift())
	for _, g := range [...]*grid{&p.bodies.discs, &p.bodies.polygons, &p.bodies.large} {
		if len(g.solids) == 0 {
			continue
		}
		for from, to := range g.runs(at, radius+p.bodies.drift()) {
			for i := from; i < to; i++ {
				c := &g.cylinders[i]
				dx, dy, apart := c.X-x, c.Y-y, c.Radius+spread
				if float32(dx*dx)+float32(dy*dy) < apart*apart && g.solids[i] != self && !g.solids[i].lifted {
					found = append(found, g.solids[i])
				}
			}
		}
	}
	for _, list := range [...][]*solid{p.bodies.vast, p.bodies.recent} {
		for _, s := range list {
			if s != self && !s.lifted && s.within(at, radius) {
				found = append(found, s)
			}
		}
	}
	p.neighbors = found
	return found
}

// within reports whether the outline may come within radius of a point.
func (o *outline) within(at geom.Vec2, radius float64) bool {
	offset, apart := o.at.Sub(at), o.reach+radius
	return offset.Dot(offset) <= geom.Mul(apart, apart)
}

func cellOf(coordinate float64) int { return int(math.Floor(coordinate / cellSize)) }

func (g *grid) file(s *solid, floor float64) {
	g.unsorted = append(g.unsorted, filed{s, s.cylinder(floor), int32(cellOf(s.at.X)), int32(cellOf(s.at.Y))})
	if s.reach > g.filedReach {
		g.filedReach = s.reach
	}
}

func (g *grid) cell(column, row int) int { return row&g.mask*(g.mask+1) + column&g.mask }

func (g *grid) sort() {
	side := 1
	for side*side < 2*len(g.unsorted) {
		side *= 2
	}
	g.mask = side - 1
	g.starts = resize(g.starts, side*side+1)
	g.solids, g.cylinders = resize(g.solids, len(g.unsorted)), resize(g.cylinders, len(g.unsorted))
	clear(g.starts)
	startOf := func(f *filed) *int32 { return &g.starts[g.cell(int(f.column), int(f.row))] }
	for i := range g.unsorted {
		*startOf(&g.unsorted[i])++
	}
	total := int32(0)
	for cell, count := range g.starts {
		total += count
		g.starts[cell] = total
	}
	for i := range g.unsorted {
		f := &g.unsorted[i]
		start := startOf(f)
		*start--
		g.solids[*start], g.cylinders[*start] = f.solid, f.cylinder
	}
	g.unsorted, g.reach, g.filedReach = g.unsorted[:0], g.filedReach, 0
}

// position returns where a body that has not moved since the sort is, or -1 if it is in another list.
func (g *grid) position(s *solid) int {
	cell := g.cell(cellOf(s.at.X), cellOf(s.at.Y))
	for i := g.starts[cell]; i < g.starts[cell+1]; i++ {
		if g.solids[i] == s {
			return int(i)
		}
	}
	return -1
}

func (s *solid) cylinder(floor float64) raycast.Cylinder {
	return raycast.Cylinder{
		X: float32(s.at.X), Y: float32(s.at.Y), Radius: float32(s.reach),
		Bottom: float32(floor), Top: float32(floor + s.shape.Height),
	}
}

func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// runs yields ranges of positions that hold every body within radius of a point, once.
func (g *grid) runs(at geom.Vec2, radius float64) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		if len(g.solids) == 0 {
			return
		}
		radius, side := radius+g.reach, g.mask+1
		left, bottom := cellOf(at.X-radius), cellOf(at.Y-radius)
		columns, rows := min(cellOf(at.X+radius)-left+1, side), min(cellOf(at.Y+radius)-bottom+1, side)
		left &= g.mask
		right := left + columns
		for row := bottom; row < bottom+rows; row++ {
			starts := g.starts[row&g.mask*side:]
			if !yield(int(starts[left]), int(starts[min(right, side)])) {
				return
			}
			if right > side && !yield(int(starts[0]), int(starts[right-side])) {
				return
			}
		}
	}
}
