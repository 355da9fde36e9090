package world

import (
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// footprint is a body seen from above: a polygon if it has corners, else a disc.
type footprint struct {
	at             geom.Vec2
	boundingRadius float64
	// ground is the height in the map's frame at which it stands, and height its own.
	ground, height float64
	// underside is how far above its ground a load on legs begins.
	underside float64
	corners   []geom.Vec2
}

// disc returns one round another point, at the same heights.
func (o *footprint) disc(at geom.Vec2, radius float64) *footprint {
	return &footprint{at: at, boundingRadius: radius, ground: o.ground, height: o.height}
}

// apart reports whether one body passes over the other, on its legs or on its ground. Two that
// touch on a slope differ in height too, but by less than they are wide.
func (o *footprint) apart(other *footprint) bool {
	if o.underside != other.underside && (0 < o.height && o.height <= other.underside || 0 < other.height && other.height <= o.underside) {
		return true
	}
	if o.ground == other.ground {
		return false
	}
	if o.ground > other.ground {
		o, other = other, o
	}
	return other.ground-o.ground >= max(o.height, min(o.boundingRadius+other.boundingRadius, 1))
}

// collider is the body of a robot or a thing. Bodies never overlap, which is why backing
// away always frees a robot.
type collider struct {
	footprint
	shape   *model.Body
	robot   *Robot // one of robot and thing is set
	thing   *Thing
	removed bool // out of the world, though the broadphase may still list it
	free    freeDisc
}

func newCollider(shape *model.Body) collider {
	return collider{footprint: footprint{boundingRadius: shape.BoundingRadius(), height: shape.Height}, shape: shape, removed: true}
}

func (s *collider) place(pose geom.Pose) { s.set(s.shape, s.boundingRadius, pose) }

// These stand for the obstacles that are not bodies.
var mapCollider, edgeCollider = new(collider), new(collider)

func (s *collider) String() string {
	switch {
	case s == mapCollider:
		return "the map"
	case s == edgeCollider:
		return "the edge of the floor"
	case s.robot != nil:
		return fmt.Sprintf("robot %q", s.robot.Name)
	}
	return fmt.Sprintf("%s %q", s.thing.Kind, s.thing.Name)
}

func (o *footprint) set(shape *model.Body, boundingRadius float64, pose geom.Pose) {
	o.at, o.boundingRadius, o.corners = pose.Position(), boundingRadius, o.corners[:0]
	if len(shape.Polygon) == 0 {
		return
	}
	sin, cos := geom.SinCos(pose.Theta)
	for _, corner := range shape.Polygon {
		o.corners = append(o.corners, corner.Rotate(sin, cos).Add(o.at))
	}
}

// try makes it the footprint that a body would have at a pose nearby.
func (o *footprint) try(s *collider, pose geom.Pose) {
	o.set(s.shape, s.boundingRadius, pose)
	o.ground, o.height = s.ground, s.height
}

func (o *footprint) meets(edge geom.Segment) bool {
	if offset := edge.Nearest(o.at).Sub(o.at); offset.Dot(offset) >= geom.Mul(o.boundingRadius, o.boundingRadius) {
		return false
	}
	for i := range o.corners {
		if geom.Edge(o.corners, i).Touches(edge) {
			return true
		}
	}
	return len(o.corners) == 0 || geom.Inside(o.corners, edge.A)
}

func (o *footprint) overlaps(other *footprint) bool {
	offset, apart := other.at.Sub(o.at), o.boundingRadius+other.boundingRadius
	if offset.Dot(offset) >= geom.Mul(apart, apart) || o.apart(other) {
		return false
	}
	if len(other.corners) == 0 {
		if len(o.corners) == 0 {
			return true
		}
		o, other = other, o
	}
	for i := range other.corners {
		if o.meets(geom.Edge(other.corners, i)) {
			return true
		}
	}
	if len(o.corners) == 0 {
		return geom.Inside(other.corners, o.at)
	}
	return geom.Inside(other.corners, o.corners[0])
}

// collisionQuery is one thread's scratch space for collision tests.
type collisionQuery struct {
	bodies    *broadphase // nil if only the map counts
	trial     footprint   // where a body would be
	edges     []geom.Segment
	neighbors []*collider
}

// freeDisc is a part of the floor that is known to hold nothing of the map. It spares a
// moving body most look-ups, and never changes an answer.
type freeDisc struct {
	at     geom.Vec2
	radius float64
}

// searchMargin (m) is how far round a body that is close to the map a free disc is sought.
const searchMargin = 0.1

func (d *freeDisc) holds(at geom.Vec2, radius float64) bool {
	const rounding = 1e-6 // m
	offset, spare := at.Sub(d.at), d.radius-radius-rounding
	return spare > 0 && offset.Dot(offset) < geom.Mul(spare, spare)
}

// renew centres the disc on a body.
func (p *collisionQuery) renew(d *freeDisc, o *footprint, plan *floorplan.Plan) {
	d.at, d.radius = o.at, plan.RoughClearance(o.at, o.boundingRadius+searchMargin/2)
	if d.radius >= o.boundingRadius+searchMargin/2 {
		return
	}
	d.radius = o.boundingRadius + searchMargin
	p.edges = plan.Near(p.edges[:0], o.at, d.radius)
	for _, edge := range p.edges {
		d.radius = min(d.radius, edge.Distance(o.at))
	}
}

// obstacleAt returns what s would overlap at pose, or nil.
func (p *collisionQuery) obstacleAt(s *collider, pose geom.Pose, plan *floorplan.Plan) *collider {
	p.trial.try(s, pose)
	if !s.free.holds(p.trial.at, p.trial.boundingRadius) {
		if p.renew(&s.free, &p.trial, plan); !s.free.holds(p.trial.at, p.trial.boundingRadius) && p.meetsMap(&p.trial, plan) {
			return p.mapOrEdge(&p.trial, plan)
		}
	}
	return p.bodyOverlapping(&p.trial, s)
}

// mapOrEdge says which of the two a footprint meets that meets one.
func (p *collisionQuery) mapOrEdge(o *footprint, plan *floorplan.Plan) *collider {
	if p.meetsSolid(o, plan) {
		return mapCollider
	}
	return edgeCollider
}

// meetsSolid is meetsMap without the ground's edges.
func (p *collisionQuery) meetsSolid(o *footprint, plan *floorplan.Plan) bool {
	if plan.Clears(o.at, o.boundingRadius) {
		return false
	}
	p.edges = plan.NearSolid(p.edges[:0], o.at, o.boundingRadius)
	return slices.ContainsFunc(p.edges, o.meets)
}

func (p *collisionQuery) meetsMap(o *footprint, plan *floorplan.Plan) bool {
	if plan.Clears(o.at, o.boundingRadius) {
		return false
	}
	p.edges = plan.Near(p.edges[:0], o.at, o.boundingRadius)
	for _, edge := range p.edges {
		if o.meets(edge) {
			return true
		}
	}
	return false
}

// bodyOverlapping returns a body other than self that o overlaps, or nil. Of several
// it takes the robot with the lowest id, so that the broadphase's order never shows.
func (p *collisionQuery) bodyOverlapping(o *footprint, self *collider) (found *collider) {
	for _, other := range p.near(o.at, o.boundingRadius, self) {
		if o.overlaps(&other.footprint) && (found == nil || other.rank() < found.rank()) {
			found = other
		}
	}
	return found
}

func (s *collider) rank() int32 {
	if s.robot == nil {
		return math.MaxInt32
	}
	return s.robot.ID
}

// distance returns how far p is from the footprint, or 0 if it is inside.
func (o *footprint) distance(p geom.Vec2) float64 {
	if len(o.corners) == 0 {
		return max(0, p.Sub(o.at).Len()-o.boundingRadius)
	}
	if geom.Inside(o.corners, p) {
		return 0
	}
	least := math.Inf(1)
	for i := range o.corners {
		least = min(least, geom.Edge(o.corners, i).Distance(p))
	}
	return least
}

// gap returns how far an edge that it does not meet is from the footprint.
func (o *footprint) gap(edge geom.Segment) float64 {
	if len(o.corners) == 0 {
		return edge.Distance(o.at) - o.boundingRadius
	}
	least := min(o.distance(edge.A), o.distance(edge.B))
	for _, corner := range o.corners {
		least = min(least, edge.Distance(corner))
	}
	return least
}

// Clearance returns the distance from a robot's body to the nearest obstacle of any
// kind, or limit if none is nearer.
func (w *World) Clearance(r *Robot, limit float64) float64 {
	body, least := &r.collider.footprint, limit
	w.edges = r.plan.Near(w.edges[:0], body.at, body.boundingRadius+limit)
	for _, other := range w.near(body.at, body.boundingRadius+limit, &r.collider) {
		if body.apart(&other.footprint) {
			continue
		}
		if len(other.corners) == 0 {
			least = min(least, body.distance(other.at)-other.boundingRadius)
		}
		for i := range other.corners {
			w.edges = append(w.edges, geom.Edge(other.corners, i))
		}
	}
	for _, edge := range w.edges {
		least = min(least, body.gap(edge))
	}
	return max(least, 0)
}

// Overlaps reports whether any part of the robot's body is within a zone.
func (r *Robot) Overlaps(zone *Zone) bool {
	return (zone.Level == nil || *zone.Level == r.Pose.Level) &&
		r.collider.overlaps(&footprint{boundingRadius: math.Inf(1), ground: r.collider.ground, corners: zone.Polygon})
}
