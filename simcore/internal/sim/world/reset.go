package world

import (
	"fmt"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
)

// Reset puts robots back where they spawned, at rest and healthy, with no goal. A
// robot whose place is taken gets the nearest free one.
type Reset struct {
	// Robots lists the ids to reset. Empty means the whole world: all robots, and
	// things as the setup has them.
	Robots []int32 `json:"robots,omitempty"`
	// Odometry makes it start afresh. Otherwise it notices nothing, as a running stack needs.
	Odometry bool `json:"odometry,omitempty"`
	// Time turns the clock back to zero.
	Time bool `json:"time,omitempty"`
}

func (w *World) reset(request Reset) error {
	robots := w.robots
	if len(request.Robots) > 0 {
		robots = nil
		for _, id := range request.Robots {
			if err := w.withRobot(id, func(r *Robot) error { robots = append(robots, r); return nil }); err != nil {
				return err
			}
		}
	}
	before := w.Snapshot()
	for _, r := range robots {
		if len(request.Robots) == 0 {
			w.unload(r)
		}
		r.collider.removed = true
	}
	if len(request.Robots) == 0 {
		w.resetThings()
	}
	poses := make([]geom.Pose, len(robots))
	for i, r := range robots {
		var err error
		if poses[i], err = w.nearestFreePose(r, r.Spawn, true); err != nil {
			w.putBack(before)
			return fmt.Errorf("robot %q cannot go back: %w", r.Name, err)
		}
		stance, _ := planAt(r.terrain, poses[i]).Stance(poses[i], r.compiled.wheels)
		r.collider.ground = stance.Z
		w.insert(&r.collider, poses[i], 0)
	}

	if request.Time {
		w.tick = 0
	}
	for i, r := range robots {
		w.teleport(r, poses[i])
		r.Goal, r.Faults, r.Pilot = nil, Faults{}, pilot.Memory{}
		if r.navigator != nil {
			r.Pilot.Navigation = new(pilot.Navigation)
		}
		if r.startBattery(); request.Odometry {
			r.startOdometry(r.Pose)
		}
		w.notify(Event{Kind: Moved, Robot: r})
	}
	return nil
}

// putBack undoes a reset that has only moved bodies so far.
func (w *World) putBack(before Snapshot) {
	w.restoreThings(before.Things)
	for i, lift := range w.lifts {
		lift.LiftState = before.Lifts[i]
	}
	for i, r := range w.robots {
		if r.Carried = before.Robots[i].Carried; r.Carried != nil {
			if r.burden == nil {
				r.shoulder()
				r.putAt(r.Pose)
			}
			r.hold(w.Thing(r.Carried.Name))
		}
		r.collider.ground = r.ground.Z
		w.insert(&r.collider, r.Pose, 0)
	}
}

func (w *World) resetThings() {
	states := make([]ThingState, len(w.setup.Things))
	for i, spec := range w.setup.Things {
		states[i] = spec.initialState()
	}
	w.restoreThings(states)
	for _, lift := range w.lifts {
		lift.reset()
	}
}
