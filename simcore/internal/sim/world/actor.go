package world

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
)

const (
	// decisionTicks is the time between a person's choices of heading.
	decisionTicks = ticksPerSecond / 10
	// A person wants personalSpace (m) round the point that lies lookAhead (m) in front.
	personalSpace = 0.15
	lookAhead     = 0.45
	// arrival (m) is how near a waypoint counts as there.
	arrival = 0.15
	// A vehicle turns at vehicleTurnRate (rad/s), and stops vehicleGap (m) short of a body.
	vehicleTurnRate = 1.0
	vehicleGap      = 0.3
	// routeRadius (m) is the half-width that a route must leave free of the map, at most.
	routeRadius = 0.3
)

// sidesteps (rad) are the headings that a person tries, from straight at the waypoint
// to away from it. Everyone prefers the right, so that two who meet pass each other.
var sidesteps = [...]float64{0, -0.5, -1, 0.5, 1, -1.6, 1.6, -2.3, 2.3}

func (w *World) moveThing(t *Thing) {
	switch {
	case t.Kind == Door:
		w.moveDoor(t)
	case len(t.Route) < 2:
	case t.Pausing > 0:
		t.Pausing--
	case t.Kind == Person:
		w.walk(t)
	case t.Kind == Vehicle:
		w.steerVehicle(t)
	}
}

// shift moves a thing unless a body is in the way.
func (w *World) shift(t *Thing, pose geom.Pose) bool {
	w.trial.try(&t.collider, pose)
	if w.blocker(t, &w.trial) != nil {
		return false
	}
	t.place(pose)
	return true
}

func (t *Thing) nextWaypoint() {
	t.Waypoint, t.Pausing, t.Walking = (t.Waypoint+1)%len(t.Route), ticks(t.Pause), false
}

func (w *World) walk(t *Thing) {
	if t.Route[t.Waypoint].Sub(t.collider.at).Len() < arrival {
		t.nextWaypoint()
		return
	}
	if w.steps%int64(decisionTicks) == 0 {
		w.chooseHeading(t)
	}
	if t.Walking {
		next := t.stepTowards(t.Now.Theta)
		t.Walking = !w.meetsMapAt(t, t.plan, next.Position()) && w.shift(t, next)
	}
}

// stepTowards returns where one tick's walk in that heading ends.
func (t *Thing) stepTowards(heading float64) geom.Pose {
	next := t.collider.at.Add(geom.Vec2{X: geom.Mul(t.Speed, dt)}.Rotate(geom.SinCos(heading)))
	return geom.Pose{X: next.X, Y: next.Y, Theta: heading, Level: t.Now.Level}
}

// meetsMapAt reports whether a thing would meet the map at that point. The ground's edges do not stop it.
func (w *World) meetsMapAt(t *Thing, plan *floorplan.Plan, at geom.Vec2) bool {
	return w.meetsSolid(&footprint{at: at, boundingRadius: t.routeRadius()}, plan)
}

// chooseHeading turns a person to the free heading that is nearest to the waypoint's.
func (w *World) chooseHeading(t *Thing) {
	waypoint := t.Route[t.Waypoint]
	way := waypoint.Sub(t.collider.at)
	room := *t.collider.disc(waypoint, t.collider.boundingRadius+personalSpace)
	if way.Len() < 3*lookAhead+t.collider.boundingRadius && w.blocker(t, &room) != nil {
		t.nextWaypoint() // someone stands on it, and this is near enough
		return
	}
	bearing := geom.Atan2(way.Y, way.X)
	for _, sidestep := range sidesteps {
		heading := geom.WrapAngle(bearing + sidestep)
		ahead := geom.Vec2{X: min(lookAhead, way.Len())}.Rotate(geom.SinCos(heading))
		room.at = t.collider.at.Add(ahead)
		if w.blocker(t, &room) != nil || w.meetsMapAt(t, t.plan, t.collider.at.Add(ahead.Scale(0.5))) {
			continue
		}
		// There may be room ahead, and yet a corner right beside it.
		first := t.stepTowards(heading)
		w.trial.try(&t.collider, first)
		if w.blocker(t, &w.trial) == nil && !w.meetsMapAt(t, t.plan, first.Position()) {
			t.Now.Theta, t.Walking = heading, true
			return
		}
	}
	t.Walking = false
}

func (w *World) steerVehicle(t *Thing) {
	way := t.Route[t.Waypoint].Sub(t.collider.at)
	travel := geom.Mul(t.Speed, dt)
	if way.Len() <= travel {
		t.nextWaypoint()
		return
	}
	pose := t.Now
	turn := geom.WrapAngle(geom.Atan2(way.Y, way.X) - pose.Theta)
	pose.Theta = geom.WrapAngle(pose.Theta + clamp(turn, vehicleTurnRate*dt))
	// It turns on the spot, so that it keeps to the route that was checked against the map.
	if math.Abs(turn) <= vehicleTurnRate*dt {
		ahead, next := pose.Apply(geom.Vec2{X: vehicleGap}), pose.Apply(geom.Vec2{X: travel})
		w.trial.try(&t.collider, geom.Pose{X: ahead.X, Y: ahead.Y, Theta: pose.Theta})
		if way.Len() > vehicleGap && w.blocker(t, &w.trial) != nil {
			return
		}
		pose.X, pose.Y = next.X, next.Y
	}
	w.shift(t, pose)
}

func (t *Thing) routeRadius() float64 { return min(t.collider.boundingRadius, routeRadius) }

// checkRoute refuses a route that passes through the map, since nobody plans round it.
func (w *World) checkRoute(t *Thing) error {
	if t.RoughRoute {
		return nil
	}
	const highestStep = 0.25 // m; the side of a plank is no wall, but nobody steps up onto it
	plan, z := t.plan, t.plan.Height(t.Now.Position())
	floor, _ := w.Map().LevelHeight(t.Now.Level) // which has been checked; a route may climb back to it out of a pit
	for i := range t.Route {
		leg := geom.Edge(t.Route, i)
		way := leg.B.Sub(leg.A)
		samples := math.Floor(way.Len()/geom.Mul(t.routeRadius(), 0.25)) + 1
		for done := 0.0; done < samples; done++ {
			at, before := leg.A.Add(way.Scale(done/samples)), z
			plan = plan.Successor(at)
			if z = plan.Height(at); z > max(before, floor)+highestStep || w.meetsMapAt(t, plan, at) {
				return fmt.Errorf("%s: the way from (%g, %g) to (%g, %g) meets the map at (%.2f, %.2f): add a waypoint that leads round",
					&t.collider, leg.A.X, leg.A.Y, leg.B.X, leg.B.Y, at.X, at.Y)
			}
		}
	}
	return nil
}
