package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// footing is how a robot stands on the ground. It follows from the robot's pose and its sheet.
type footing struct {
	plan     *floorplan.Plan
	terrain  *floorplan.Terrain
	tiltRate geom.Vec2 // of roll and pitch in the latest tick, in rad/s
	lifted   float64   // m: how far a lift has carried it from its level so far
	floor    float64   // the main one's height
	// calm is a place round which, within calmRadius, its footing would be the same.
	calm       geom.Vec2
	calmRadius float64
	ground     geom.Stance   // with the height in the map's frame
	incline    *geom.Incline // as in sensor.Body
	// uneven says that its ground is not all at one height, and unsampled that its plan lacks the ground's far end.
	uneven, unsampled bool
	onPlateau         bool // as in sensor.Body
}

// wheelsOf returns how far from its origin a body touches the ground, along and across it.
func wheelsOf(body *model.Body) geom.Vec2 {
	const inset, least = 0.7, 0.01 // a share of the body's extent, and metres
	extent := geom.Vec2{X: body.Radius, Y: body.Radius}
	if len(body.Polygon) > 0 {
		low, high := geom.Bounds(body.Polygon)
		extent = geom.Vec2{X: max(min(high.X, -low.X), geom.Mul(high.X-low.X, 0.25)), Y: min(high.Y, -low.Y)}
	}
	return geom.Vec2{X: max(geom.Mul(inset, extent.X), least), Y: max(geom.Mul(inset, extent.Y), least)}
}

// planAt returns the plan for a pose on a level that the terrain has.
func planAt(terrain *floorplan.Terrain, pose geom.Pose) *floorplan.Plan {
	return terrain.Level(pose.Level).Successor(pose.Position())
}

// onTheSpot (m) is how near to a robot a pose must be to mean the place where it stands.
const onTheSpot = 0.01

// planNear is planAt, but for a pose within a distance of a robot that is beneath a ramp it keeps to the ground there.
func (r *Robot) planNear(terrain *floorplan.Terrain, pose geom.Pose, within float64) *floorplan.Plan {
	if r.plan == nil || pose.Level != r.Pose.Level || pose.Position().Sub(r.Pose.Position()).Len() > within {
		return planAt(terrain, pose)
	}
	return terrain.Level(pose.Level).Nearest(pose.Position(), r.ground.Z)
}

// isLevelWith reports whether a robot is on the ground that a pose near it means, and not beneath or above that.
func (r *Robot) isLevelWith(pose geom.Pose) bool {
	return r.plan.Shares(planAt(r.terrain, pose), pose.Position())
}

// putAt stands a robot at a pose that has been checked. It must not be called in the parallel phase.
func (r *Robot) putAt(pose geom.Pose) { r.putOn(r.planNear(r.terrain, pose, onTheSpot), pose) }

func (r *Robot) putOn(plan *floorplan.Plan, pose geom.Pose) {
	r.Pose, r.tiltRate, r.lifted = pose, geom.Vec2{}, 0
	r.stand(plan)
	r.collider.ground = r.ground.Z
}

// stand finds a robot's footing at its pose on a plan.
func (r *Robot) stand(plan *floorplan.Plan) {
	if plan != r.plan {
		r.plan, r.Sheet, r.collider.free = plan, plan.Index, freeDisc{}
		r.uneven, r.unsampled = !r.terrain.Flat(), plan.Unsampled()
	}
	r.ground, r.incline = plan.Stance(r.Pose, r.compiled.wheels)
	r.onPlateau = !r.ground.Tilted() && plan.IsPlateau(r.ground.Z)
	r.Pose.Level = plan.LevelAt(r.ground.Z)
	r.calm, r.calmRadius = r.Pose.Position(), plan.CalmRadius(r.Pose.Position(), r.compiled.wheels)
}

// followGround brings a robot's footing up to date after its tick.
func (p *collisionQuery) followGround(r *Robot, moved bool) {
	r.tiltRate = geom.Vec2{}
	if way := r.Pose.Position().Sub(r.calm); !moved || way.Dot(way) < geom.Mul(r.calmRadius, r.calmRadius) {
		return
	}
	before, plan := r.ground, r.plan.Successor(r.Pose.Position())
	if plan != r.plan {
		// Two plans may draw one obstacle a little differently, and a robot that overlapped it could not back away.
		if p.trial.try(&r.collider, r.Pose); p.meetsMap(&p.trial, plan) {
			plan = r.plan
		}
	}
	r.stand(plan)
	r.tiltRate = geom.Vec2{X: r.ground.Roll - before.Roll, Y: r.ground.Pitch - before.Pitch}.Scale(1 / dt)
}

// seenFromAbove shortens a travel along the ground to what it covers of the map.
func (r *Robot) seenFromAbove(travel geom.Twist) geom.Twist {
	if r.uneven && r.ground.Tilted() {
		_, cosPitch := geom.SinCos(r.ground.Pitch)
		_, cosRoll := geom.SinCos(r.ground.Roll)
		travel.Linear, travel.Lateral = geom.Mul(travel.Linear, cosPitch), geom.Mul(travel.Lateral, cosRoll)
	}
	return travel
}

// Stance returns the robot's tilt, and its height above the main floor.
func (r *Robot) Stance() geom.Stance {
	return geom.Stance{Z: r.ground.Z - r.floor + r.lifted, Roll: r.ground.Roll, Pitch: r.ground.Pitch}
}

// OffKnownFloor reports whether the robot's origin is on unknown cells of a grid.
func (r *Robot) OffKnownFloor() bool { return r.plan.OffKnownFloor(r.Pose.Position()) }

// blameCut returns a clause that names the sill or slope which cuts most off a level, or "".
func blameCut(terrain *floorplan.Terrain, level int) string {
	if len(terrain.Cuts) == 0 {
		return ""
	}
	// A ramp to this level may be cut on another.
	cut := terrain.Cuts[max(0, slices.IndexFunc(terrain.Cuts, func(c floorplan.Cut) bool { return c.Level == level }))]
	return fmt.Sprintf("; %v at (%.2f, %.2f) is too much for its drive's max_step or max_slope", cut, cut.At.X, cut.At.Y)
}

// withRemedy adds advice to a plan's reason against a place, which may be on top of something that nothing leads up to.
func withRemedy(reason error, terrain *floorplan.Terrain, level int) error {
	switch {
	case errors.Is(reason, floorplan.ErrNoFloor):
		return fmt.Errorf("%w%s", reason, cmp.Or(blameCut(terrain, level), "; simcore map picture shows that, and --map-floor chooses another"))
	case errors.Is(reason, floorplan.ErrHollow), errors.Is(reason, floorplan.ErrSolid):
		return fmt.Errorf("%w%s", reason, blameCut(terrain, level))
	}
	return reason
}
