package world

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
)

// takePilot gives a new robot the pilot that its state names.
func (r *Robot) takePilot() error {
	switch {
	case r.PilotName != "":
		if r.pilot = pilot.Named(r.PilotName); r.pilot == nil {
			return fmt.Errorf("this release has no pilot named %.40q", r.PilotName)
		}
	case r.Wanders:
		r.pilot = pilot.Wanderer{}
	default:
		return nil
	}
	r.terrain = r.compiled.piloted()
	return nil
}

// DemoPilot names the one for a robot of that model that is to wander. A car needs the navigator, which can reverse out of a corner.
func (w *World) DemoPilot(modelName string) string {
	if m, err := w.Model(modelName); err == nil && m.Drive.Kind == model.Ackermann {
		return pilot.NavigatorName
	}
	return ""
}

// BuiltIn reports whether a pilot drives the robot, so that it needs no controller.
func (r *Robot) BuiltIn() bool { return r.pilot != nil }

// InFleet reports whether it is a built-in robot that goes only where it is sent.
func (r *Robot) InFleet() bool { return r.PilotName != "" && !r.Wanders }

// Status says whether a robot has somewhere to go, and what its pilot waits for.
func (r *Robot) Status() (status pilot.Status) {
	if reporter, ok := r.pilot.(pilot.Reporter); ok {
		status = reporter.Status(&r.Pilot)
	}
	status.Busy = status.Busy || r.Goal != nil && !r.charging()
	return status
}

// Path returns the poses that its pilot has planned and it has yet to pass, if any.
func (r *Robot) Path() []geom.Pose {
	if reporter, ok := r.pilot.(pilot.Reporter); ok {
		return reporter.Path(&r.Pilot)
	}
	return nil
}

// steer gives a robot's pilot its turn.
func (k *worker) steer(r *Robot) {
	turn := k.world.tick + int64(r.ID)
	if !r.pilot.Due(&r.Pilot, turn) {
		return
	}
	k.subject = r
	k.situation = pilot.Situation{
		Turn: turn, Key: r.key, Model: r.compiled.model, Radius: r.compiled.boundingRadius, Pose: r.Pose,
		InContact: r.wasInContact, Plan: r.plan, Bodies: k,
	}
	k.situation.Field = &k.field
	if r.Goal != nil {
		k.situation.HasGoal, k.situation.Goal = true, r.Goal.forPilot(k.world.setup.LooseGoals)
	}
	r.obey(r.pilot.Steer(&r.Pilot, &k.situation))
}

// forPilot returns where a pilot should stop so that the goal counts, with room to spare.
func (g *Goal) forPilot(loose bool) pilot.Goal {
	share := 0.5
	if !loose && !g.Away { // it began within the tolerance, and must come nearer
		share = minProgress / 2
	}
	return pilot.Goal{Pose: g.Pose, Within: geom.Mul(g.Tolerance.Radius(), share), HeadingWithin: geom.Mul(g.Tolerance.Heading, minProgress/2)}
}

// Distances implements [pilot.Bodies] for the worker's subject.
func (k *worker) Distances(centre geom.Vec2, radius float64, points [3]geom.Vec2) [3]float64 {
	distances := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for _, body := range k.near(centre, radius, &k.subject.collider) {
		if body.apart(&k.subject.collider.footprint) {
			continue
		}
		for i, point := range points {
			distances[i] = min(distances[i], body.distance(point))
		}
	}
	return distances
}
