package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
)

// barrier returns the wall, door or box on the straight line from a robot to a point, or nil.
func (p *collisionQuery) barrier(r *Robot, to geom.Vec2) *collider {
	sight := geom.Segment{A: r.Pose.Position(), B: to}
	length := to.Sub(sight.A).Len()
	p.edges = r.compiled.plan.Near(p.edges[:0], sight.A, length)
	if slices.ContainsFunc(p.edges, sight.Touches) {
		return mapCollider
	}
	for _, other := range p.near(sight.A, length, &r.collider) {
		if !other.mobile() && other.meets(sight) {
			return other
		}
	}
	return nil
}

// Barrier names the wall, door or box on the straight line from a robot to a point, or returns "".
func (w *World) Barrier(r *Robot, to geom.Vec2) string {
	if barrier := w.barrier(r, to); barrier != nil {
		return barrier.String()
	}
	return ""
}

// PrepareGoals does the slow part of CheckGoal for the named model. Any goroutine may call it.
func (w *World) PrepareGoals(modelName string) {
	if k, err := w.compile(modelName); err == nil {
		k.reachability()
	}
}

func (k *compiledModel) reachability() *floorplan.Reachability {
	return k.site.Reachability(k.model.Body.Height, k.innerRadius)
}

// CheckGoal says why the map lets a robot stop at a goal from none of the starts. It refuses
// only what is certain, and takes no account of things, which may move.
func (w *World) CheckGoal(r *Robot, goal geom.Pose, tolerance Tolerance, starts ...geom.Vec2) error {
	if err := checkPose(goal); err != nil || w.setup.LooseGoals {
		return err
	}
	at := goal.Position()
	reason := r.compiled.plan.Check(at)
	if errors.Is(reason, floorplan.ErrUnknown) && isSpeck(r.compiled.plan, at) || errors.Is(reason, floorplan.ErrNoFloor) && r.compiled.drops == nil {
		reason = nil // a robot can drive there all the same
	}
	if reason != nil {
		return Refuse(ErrBlocked, "the goal (%g, %g) is blocked: %v", goal.X, goal.Y, reason)
	}
	if problem := findWay(r.compiled.reachability(), at, tolerance, starts); problem != "" {
		return Refuse(ErrBlocked, "the goal (%g, %g) is %s", goal.X, goal.Y, problem)
	}
	return nil
}

// isSpeck reports whether an unknown cell has free ones round it, as SLAM leaves between its beams.
func isSpeck(plan *floorplan.Plan, at geom.Vec2) bool {
	const size = 0.2 // m
	free := func(offset geom.Vec2) bool { return plan.Check(at.Add(offset)) == nil }
	return free(geom.Vec2{X: size}) && free(geom.Vec2{X: -size}) || free(geom.Vec2{Y: size}) && free(geom.Vec2{Y: -size})
}

// findWay returns what is wrong with a goal, or "".
func findWay(reachability *floorplan.Reachability, goal geom.Vec2, tolerance Tolerance, starts []geom.Vec2) string {
	radius := tolerance.Radius()
	switch {
	case !reachability.Fits(goal, radius):
		return fmt.Sprintf("blocked: the robot's body fits nowhere within %g m of it", radius)
	case !slices.ContainsFunc(starts, func(start geom.Vec2) bool { return reachability.Connects(start, goal, radius) }):
		return "unreachable: no way there is wide enough for the robot"
	}
	return ""
}

// Obstruction says how boxes and doors keep a robot from a goal, or returns "" if they do not.
type Obstruction func(goal geom.Vec2, tolerance Tolerance, starts ...geom.Vec2) string

// Obstruction looks at the boxes and doors that count, as they stand now, for any robot of r's
// model. Its first answer takes a pass over the whole floor.
func (w *World) Obstruction(r *Robot, counts func(*Thing) bool) Obstruction {
	var things []*Thing
	var edges []geom.Segment
	for _, thing := range w.things {
		if !thing.collider.mobile() && counts(thing) {
			things, edges = append(things, thing), thing.collider.appendSides(edges)
		}
	}
	reachability := sync.OnceValue(func() *floorplan.Reachability { return r.compiled.plan.Reachability(r.compiled.innerRadius, edges) })
	return func(goal geom.Vec2, tolerance Tolerance, starts ...geom.Vec2) string {
		if len(things) == 0 {
			return ""
		}
		nearest := slices.MinFunc(things, func(a, b *Thing) int { return cmp.Compare(a.collider.distance(goal), b.collider.distance(goal)) })
		if nearest.collider.distance(goal) == 0 {
			return fmt.Sprintf("blocked: %s stands on it", &nearest.collider)
		}
		problem := findWay(reachability(), goal, tolerance, starts)
		if problem == "" {
			return ""
		}
		return fmt.Sprintf("%s, with the boxes and doors as they stand; the nearest to it is %s", problem, &nearest.collider)
	}
}

// appendSides adds the footprint's sides, or for a disc those of a polygon just inside it.
func (o *footprint) appendSides(sides []geom.Segment) []geom.Segment {
	const discSides = 32
	corners := o.corners
	if len(corners) == 0 {
		corners = make([]geom.Vec2, discSides)
		for i := range corners {
			corners[i] = geom.Vec2{X: o.boundingRadius}.Rotate(geom.SinCos(geom.Mul(float64(i), 2*math.Pi/discSides))).Add(o.at)
		}
	}
	for i := range corners {
		sides = append(sides, geom.Edge(corners, i))
	}
	return sides
}
