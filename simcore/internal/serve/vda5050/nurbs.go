package vda5050

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
)

const (
	maxDegree, maxControlPoints = 10, 1000
	// curveStep (m) is about how far apart the points of a curve are taken.
	curveStep = 0.1
	// curveGap (m) is how far its ends may be from its edge's nodes.
	curveGap = 0.1
)

// sample returns the points of a NURBS that lie between its ends.
func (t *trajectoryIn) sample(from, to geom.Vec2) (via []geom.Vec2, _ *order.Rejection) {
	degree := *cmp.Or(t.Degree, new(1.0))
	switch count := len(t.Points); {
	case degree < 1 || degree != math.Trunc(degree) || degree >= float64(count):
		return nil, malformed("a trajectory's degree must be a whole number from 1 to below its count of control points")
	case degree > maxDegree || count > maxControlPoints:
		return nil, order.Reject(order.OrderError, "a trajectory may have a degree of %d and %d control points", maxDegree, maxControlPoints)
	case len(t.Knots) != count+int(degree)+1 || !slices.IsSorted(t.Knots) || t.Knots[0] < 0 || t.Knots[len(t.Knots)-1] > 1 || t.Knots[int(degree)] == t.Knots[count]:
		return nil, malformed("the trajectory's knotVector must have %d values that rise from 0 to 1", count+int(degree)+1)
	}
	controls := make([]geom.Vec3, len(t.Points)) // with the weight as the homogeneous coordinate
	for i, p := range t.Points {
		weight := *cmp.Or(p.Weight, new(1.0))
		if !(weight >= 0 && weight <= 1e9) {
			return nil, malformed("the weight of a control point is out of range")
		}
		controls[i] = geom.Vec3{X: *p.X, Y: *p.Y, Z: 1}.Scale(weight)
	}
	var curve []geom.Vec2
	for span := int(degree); span < len(controls); span++ {
		low, high, length := t.Knots[span], t.Knots[span+1], 0.0
		for i := span - int(degree); i < span && degree > 1; i++ {
			length += math.Hypot(*t.Points[i+1].X-*t.Points[i].X, *t.Points[i+1].Y-*t.Points[i].Y)
		}
		steps := max(1, math.Ceil(length/curveStep))
		if !(steps+float64(len(curve)) <= order.MaxWaypoints) {
			return nil, order.Reject(order.OrderError, "the trajectory is too long: split its edge")
		}
		for i := 0.0; i <= steps && low < high; i++ {
			curve = append(curve, deBoor(controls, t.Knots, int(degree), span, low+(high-low)*i/steps))
		}
	}
	if slices.ContainsFunc(curve, func(p geom.Vec2) bool { return !geom.Finite(p.X, p.Y) }) {
		return nil, malformed("the trajectory is not defined everywhere: check its weights")
	}
	if curve[0].Sub(from).Len() > curveGap || curve[len(curve)-1].Sub(to).Len() > curveGap {
		return nil, order.Reject(order.OrderError, "the trajectory must begin and end within %g m of its edge's nodes", curveGap)
	}
	// The nodes stand for the ends, and a short piece would make a sharp corner of any error.
	for curve = curve[1:]; len(curve) > 1; curve = curve[1:] {
		if p := curve[0]; p.Sub(from).Len() >= curveStep/2 && p.Sub(to).Len() >= curveStep/2 {
			via, from = append(via, p), p
		}
	}
	return via, nil
}

// deBoor evaluates the curve at u, which lies in that span of the knots.
func deBoor(controls []geom.Vec3, knots []float64, degree, span int, u float64) geom.Vec2 {
	var d [maxDegree + 1]geom.Vec3
	copy(d[:], controls[span-degree:span+1])
	for round := 1; round <= degree; round++ {
		for j := degree; j >= round; j-- {
			low, high := knots[span-degree+j], knots[span+1+j-round]
			share := (u - low) / (high - low)
			d[j] = d[j-1].Scale(1 - share).Add(d[j].Scale(share))
		}
	}
	return d[degree].XY().Scale(1 / d[degree].Z)
}
