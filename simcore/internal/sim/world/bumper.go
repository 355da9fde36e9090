package world

import (
	"cmp"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Contacts implements [sensor.Bodies]. The ground's edges press on nothing.
func (k *worker) Contacts(gap float64) []geom.Vec2 {
	const apart = 0.02 // m between two that count as different
	r := k.subject
	body := &r.collider.footprint
	k.corners, k.edges = k.corners[:0], k.edges[:0]
	if r.plan.Clearance(body.at) <= body.boundingRadius+gap {
		k.edges = r.plan.NearSolid(k.edges, body.at, body.boundingRadius+gap)
	}
	for _, other := range k.near(body.at, body.boundingRadius+gap, &r.collider) {
		if body.apart(&other.footprint) {
			continue
		}
		for i := range other.corners {
			k.edges = append(k.edges, geom.Edge(other.corners, i))
		}
		if len(other.corners) == 0 && body.distance(other.at)-other.boundingRadius <= gap {
			k.corners = append(k.corners, body.nearest(other.at))
		}
	}
	for _, edge := range k.edges {
		k.corners = body.appendContacts(k.corners, edge, gap)
	}
	slices.SortFunc(k.corners, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	distinct := k.corners[:0]
	for _, p := range k.corners {
		if !slices.ContainsFunc(distinct, func(q geom.Vec2) bool { return p.Sub(q).Len() < apart }) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// appendContacts appends the points of the outline that an edge is within gap of: the nearest, and each of its corners that is.
func (o *footprint) appendContacts(contacts []geom.Vec2, edge geom.Segment, gap float64) []geom.Vec2 {
	candidates := []geom.Vec2{edge.Nearest(o.at), edge.A, edge.B}
	if len(o.corners) == 0 {
		candidates = candidates[:1]
	}
	for _, p := range candidates {
		if o.distance(p) <= gap {
			contacts = append(contacts, o.nearest(p))
		}
	}
	for _, corner := range o.corners {
		if edge.Distance(corner) <= gap {
			contacts = append(contacts, corner)
		}
	}
	return contacts
}

// nearest returns the point of the outline that is nearest to p, which lies outside it.
func (o *footprint) nearest(p geom.Vec2) geom.Vec2 {
	if len(o.corners) == 0 {
		return o.at.Add(p.Sub(o.at).Scale(o.boundingRadius / p.Sub(o.at).Len()))
	}
	nearest := o.corners[0]
	for i := range o.corners {
		if q := geom.Edge(o.corners, i).Nearest(p); q.Sub(p).Len() < nearest.Sub(p).Len() {
			nearest = q
		}
	}
	return nearest
}
