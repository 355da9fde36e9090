package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// barrier returns the wall, door or box on the straight line from a robot to a point, or nil. A ramp parts what is on it from what is under it.
func (p *collisionQuery) barrier(r *Robot, to geom.Vec2) *collider {
	if !r.isLevelWith(geom.Pose{X: to.X, Y: to.Y, Level: r.Pose.Level}) {
		return mapCollider
	}
	sight := geom.Segment{A: r.Pose.Position(), B: to}
	length := to.Sub(sight.A).Len()
	p.edges = r.plan.Near(p.edges[:0], sight.A, length)
	if slices.ContainsFunc(p.edges, sight.Touches) {
		return mapCollider
	}
	for _, other := range p.near(sight.A, length, &r.collider) {
		if !other.mobile() && other.meets(sight) && !other.apart(&r.collider.footprint) {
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

// PrepareGoals does the slow part of CheckGoal for the named model, on the main floor. Any goroutine may call it.
func (w *World) PrepareGoals(modelName string) {
	if k, err := w.compile(modelName); err == nil {
		k.site.Reachability(k.terrain.Level(0), k.innerRadius)
	}
}

// CheckGoal says why the map lets a robot stop at a goal from none of the starts. It refuses
// only what is certain, and takes no account of things, which may move.
func (w *World) CheckGoal(r *Robot, goal geom.Pose, tolerance Tolerance, starts ...geom.Pose) error {
	if err := w.checkPlace(goal); err != nil || w.setup.LooseGoals {
		return err
	}
	at, plan := goal.Position(), r.terrain.Level(goal.Level)
	reason := plan.Check(at)
	if w.Map().Ground == scene.FlatGround && (errors.Is(reason, floorplan.ErrUnknown) || errors.Is(reason, floorplan.ErrNoFloor)) {
		reason = nil // a robot can drive there all the same
	}
	if reason != nil {
		return Refuse(ErrBlocked, "the goal (%g, %g) is blocked: %v", goal.X, goal.Y, withRemedy(reason, r.terrain, goal.Level))
	}
	if level := plan.LevelAt(plan.Height(at)); level != goal.Level {
		return Refuse(ErrBlocked, "the goal (%g, %g) is on a part of a ramp that counts as level %d: give it that level", goal.X, goal.Y, level)
	}
	if problem := findWay(w.site.Reachability(plan, r.compiled.innerRadius), at, tolerance, w.waysIn(r, goal, starts)); problem != "" {
		return Refuse(ErrBlocked, "the goal (%g, %g) is %s%s", goal.X, goal.Y, problem, blameCut(r.terrain, goal.Level))
	}
	return nil
}

// waysIn returns the points of a goal's level at which a robot may come to be: its starts there, and the lifts.
// If ramps lead to that level, it may come in anywhere, and so the goal itself is returned.
func (w *World) waysIn(r *Robot, goal geom.Pose, starts []geom.Pose) (points []geom.Vec2) {
	if r.terrain.Level(goal.Level).HasRamps() {
		return []geom.Vec2{goal.Position()}
	}
	for _, start := range starts {
		if start.Level == goal.Level {
			points = append(points, start.Position())
		}
	}
	for _, lift := range w.lifts {
		if slices.Contains(lift.Levels, goal.Level) {
			points = append(points, lift.Pose.Position())
		}
	}
	return points
}

// findWay returns what is wrong with a goal, or "".
func findWay(reachability *floorplan.Reachability, goal geom.Vec2, tolerance Tolerance, starts []geom.Vec2) string {
	radius := tolerance.Radius()
	switch {
	case !reachability.Fits(goal, radius):
		return fmt.Sprintf("blocked: the robot's body fits nowhere within %g m of it", radius)
	case len(starts) == 0:
		return "unreachable: no lift, and no ramp that the robot can take, leads to its level"
	case !slices.Contains(starts, goal) && !slices.ContainsFunc(starts, func(start geom.Vec2) bool { return reachability.Connects(start, goal, radius) }):
		return "unreachable: no way there is wide and high enough for the robot"
	}
	return ""
}

// Obstruction says how boxes and doors keep a robot from a goal, or returns "" if they do not.
type Obstruction func(goal geom.Pose, tolerance Tolerance, starts ...geom.Pose) string

// Obstruction looks at the boxes and doors that count, as they stand now, for any robot of r's
// model. Its first answer on each level takes a pass over the whole floor.
func (w *World) Obstruction(r *Robot, counts func(*Thing) bool) Obstruction {
	thingsOn, edges, reachability := map[int][]*Thing{}, map[int][]geom.Segment{}, map[int]*floorplan.Reachability{} // by level
	for _, thing := range w.things {
		inTheWay := thing.carrier == nil && r.collider.height > thing.collider.underside
		if level := thing.Now.Level; inTheWay && !thing.collider.mobile() && thing.Door.Lift == "" && counts(thing) {
			thingsOn[level], edges[level] = append(thingsOn[level], thing), thing.collider.appendSides(edges[level])
		}
	}
	return func(pose geom.Pose, tolerance Tolerance, starts ...geom.Pose) string {
		goal, level, things := pose.Position(), pose.Level, thingsOn[pose.Level]
		if len(things) == 0 {
			return ""
		}
		nearest := slices.MinFunc(things, func(a, b *Thing) int { return cmp.Compare(a.collider.distance(goal), b.collider.distance(goal)) })
		if nearest.collider.distance(goal) == 0 {
			return fmt.Sprintf("blocked: %s stands on it", &nearest.collider)
		}
		if reachability[level] == nil {
			reachability[level] = r.terrain.Level(level).Reachability(r.compiled.innerRadius, edges[level])
		}
		problem := findWay(reachability[level], goal, tolerance, w.waysIn(r, pose, starts))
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
