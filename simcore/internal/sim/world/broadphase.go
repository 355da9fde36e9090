package world

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
)

const (
	// cellSize (m) keeps both a contact test and a 12 m scan to a few runs of cells.
	cellSize = 2
	// A body widens every look-up in its grid by its bounding radius. So those beyond largeRadius (m)
	// have a grid of their own, and the few beyond vastRadius (m) are only listed.
	largeRadius, vastRadius = 1.5, 16
	// maxRecent is how many bodies may be inserted before the grids are sorted again.
	maxRecent = 128
)

// broadphase finds the bodies near a point, at a cost that does not grow with the fleet.
// It is sorted afresh in every tick.
type broadphase struct {
	offset          geom.Vec2 // the map's, from which float32 figures count
	discs           grid
	polygons        grid
	large           grid
	vast, addedVast []*collider
	recent          []*collider // inserted since the sort
	arrivals        int         // counts the bodies that were inserted
	maxTravel       float64     // m: one tick at the top speed of any body
}

// drift (m) bounds how far a body is from where it was sorted, float32's rounding included.
func (x *broadphase) drift() float64 { return x.maxTravel + 0.02 }

// grid holds bodies sorted by cell, row after row. Cell coordinates wrap round, so
// its size follows the number of bodies and not the area that they cover.
type grid struct {
	mask           int     // cells along a side, less one
	starts         []int32 // where each cell's run begins, and the last one ends
	colliders      []*collider
	cylinders      raycast.Crowd // in the order of colliders, as ray casting wants them
	boundingRadius float64       // of the widest body
	unsorted       []entry
	addedRadius    float64
}

// entry is all that sorting needs of a body, so that it need not visit the body again.
type entry struct {
	collider    *collider
	cylinder    raycast.Cylinder
	column, row int32
}

func (w *World) rebuildBroadphase() {
	for _, r := range w.robots {
		w.broadphase.add(&r.collider)
	}
	w.finishBroadphase()
}

// finishBroadphase replaces the broadphase, once every robot has been added.
func (w *World) finishBroadphase() {
	x := &w.broadphase
	w.sortedRevision = w.revision
	for _, thing := range w.things {
		x.add(&thing.collider)
		for i := range thing.legs {
			x.add(&thing.legs[i])
		}
	}
	x.discs.sort()
	x.polygons.sort()
	x.large.sort()
	x.vast, x.addedVast, x.recent = x.addedVast, x.vast[:0], x.recent[:0]
}

// add notes where a body is for the next sort. Look-ups are not affected until then.
func (x *broadphase) add(s *collider) {
	switch {
	case s.removed:
	case s.boundingRadius > vastRadius:
		x.addedVast = append(x.addedVast, s)
	case s.boundingRadius > largeRadius:
		x.large.add(s, x.offset)
	case len(s.corners) == 0:
		x.discs.add(s, x.offset)
	default:
		x.polygons.add(s, x.offset)
	}
}

// insert brings a body into the world at pose. It moves at up to topSpeed from then on.
func (w *World) insert(s *collider, pose geom.Pose, topSpeed float64) {
	s.place(pose)
	s.removed = false
	w.broadphase.maxTravel = max(w.broadphase.maxTravel, geom.Mul(topSpeed, dt))
	w.broadphase.arrivals++
	w.broadphase.recent = append(w.broadphase.recent, s)
	if len(w.broadphase.recent) > maxRecent+len(w.robots)/256 {
		w.rebuildBroadphase()
	}
}

// near returns, in no fixed order, at least the bodies other than self that come within
// radius of a point. The result is valid until the next call.
func (p *collisionQuery) near(at geom.Vec2, radius float64, self *collider) []*collider {
	if p.bodies == nil {
		return nil
	}
	found := p.neighbors[:0]
	x, y, spread := float32(at.X-p.bodies.offset.X), float32(at.Y-p.bodies.offset.Y), float32(radius+p.bodies.drift())
	for _, g := range [...]*grid{&p.bodies.discs, &p.bodies.polygons, &p.bodies.large} {
		if len(g.colliders) == 0 {
			continue
		}
		for from, to := range g.runs(at, radius+p.bodies.drift()) {
			count, bodies := len(found), g.colliders[from:to]
			found = slices.Grow(found, len(bodies))[:count+len(bodies)]
			xs, ys, radii := g.cylinders.X[from:to], g.cylinders.Y[from:to], g.cylinders.Radius[from:to]
			for i, s := range bodies { // With no branch here, the waits for the bodies' memory overlap below.
				dx, dy, apart := xs[i]-x, ys[i]-y, radii[i]+spread
				if found[count] = s; float32(dx*dx)+float32(dy*dy) < apart*apart {
					count++
				}
			}
			found = found[:count]
		}
	}
	count := 0
	for _, s := range found {
		if found[count] = s; s != self && !s.removed {
			count++
		}
	}
	found = found[:count]
	for _, list := range [...][]*collider{p.bodies.vast, p.bodies.recent} {
		for _, s := range list {
			if s != self && !s.removed && s.within(at, radius) {
				found = append(found, s)
			}
		}
	}
	p.neighbors = found
	return found
}

// gapRound returns how far the nearest other body's bounding circle is from that of s, or limit if that is less.
// A body in a grid counts where it was sorted.
func (x *broadphase) gapRound(s *collider, limit float64) float64 {
	atX, atY, reach := float32(s.at.X-x.offset.X), float32(s.at.Y-x.offset.Y), s.boundingRadius+limit
	least := float32(reach)
	for _, g := range [...]*grid{&x.discs, &x.polygons, &x.large} {
		if len(g.colliders) == 0 {
			continue
		}
		for from, to := range g.runs(s.at, reach) {
			for i := from; i < to; i++ {
				radius := g.cylinders.Radius[i]
				dx, dy, apart := g.cylinders.X[i]-atX, g.cylinders.Y[i]-atY, radius+least
				if squared := float32(dx*dx) + float32(dy*dy); squared < apart*apart && g.colliders[i] != s {
					least = min(least, float32(math.Sqrt(float64(squared)))-radius)
				}
			}
		}
	}
	reach = float64(least)
	for _, list := range [...][]*collider{x.vast, x.recent} {
		for _, other := range list {
			if other != s {
				reach = min(reach, other.at.Sub(s.at).Len()-other.boundingRadius)
			}
		}
	}
	return reach - s.boundingRadius
}

// within reports whether the footprint may come within radius of a point.
func (o *footprint) within(at geom.Vec2, radius float64) bool {
	offset, apart := o.at.Sub(at), o.boundingRadius+radius
	return offset.Dot(offset) <= geom.Mul(apart, apart)
}

func cellOf(coordinate float64) int { return int(math.Floor(coordinate / cellSize)) }

func (g *grid) add(s *collider, offset geom.Vec2) {
	// Filling it in place spares a copy that would wait for these small stores.
	g.unsorted = slices.Grow(g.unsorted, 1)[:len(g.unsorted)+1]
	e := &g.unsorted[len(g.unsorted)-1]
	e.collider, e.column, e.row = s, int32(cellOf(s.at.X)), int32(cellOf(s.at.Y))
	s.setCylinder(&e.cylinder, offset)
	if s.boundingRadius > g.addedRadius {
		g.addedRadius = s.boundingRadius
	}
}

func (g *grid) cell(column, row int) int { return row&g.mask*(g.mask+1) + column&g.mask }

func (g *grid) sort() {
	if len(g.unsorted) == 0 && len(g.colliders) == 0 && g.starts != nil {
		return // it stays empty, which matters to thousands of small worlds
	}
	side := 1
	for side*side < 2*len(g.unsorted) {
		side *= 2
	}
	g.mask = side - 1
	g.starts = resize(g.starts, side*side+1)
	g.colliders = resize(g.colliders, len(g.unsorted))
	g.cylinders.Resize(len(g.unsorted))
	clear(g.starts)
	startOf := func(f *entry) *int32 { return &g.starts[g.cell(int(f.column), int(f.row))] }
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
		g.colliders[*start] = f.collider
		g.cylinders.Set(int(*start), &f.cylinder)
	}
	g.unsorted, g.boundingRadius, g.addedRadius = g.unsorted[:0], g.addedRadius, 0
}

// position returns where a body that has not moved since the sort is, or -1 if it is in another list.
func (g *grid) position(s *collider) int {
	cell := g.cell(cellOf(s.at.X), cellOf(s.at.Y))
	for i := g.starts[cell]; i < g.starts[cell+1]; i++ {
		if g.colliders[i] == s {
			return int(i)
		}
	}
	return -1
}

func (o *footprint) setCylinder(c *raycast.Cylinder, offset geom.Vec2) {
	c.X, c.Y, c.Radius = float32(o.at.X-offset.X), float32(o.at.Y-offset.Y), float32(o.boundingRadius)
	c.Bottom, c.Top = float32(o.ground), float32(o.ground+o.height)
}

func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// runs yields ranges of positions that hold every body within radius of a point, once.
func (g *grid) runs(at geom.Vec2, radius float64) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		if len(g.colliders) == 0 {
			return
		}
		radius, side := radius+g.boundingRadius, g.mask+1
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
