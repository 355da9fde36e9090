package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

// Snapshot is a world's whole state between two steps. With the map and the setup it
// is all that a run needs to go on from there. It survives a trip through JSON exactly.
type Snapshot struct {
	Steps  int64        `json:"steps"`
	Tick   int64        `json:"tick"`
	LastID int32        `json:"last_id"`
	Robots []RobotState `json:"robots"`
	Things []ThingState `json:"things"`
	Lifts  []LiftState  `json:"lifts,omitempty"`
	// Models are those that were added to the setup's.
	Models []*model.Model `json:"models,omitempty"`
}

// Snapshot copies the state. The copy shares nothing that the world will change.
func (w *World) Snapshot() Snapshot {
	snapshot := Snapshot{Steps: w.steps, Tick: w.tick, LastID: w.lastID, Robots: make([]RobotState, len(w.robots)), Models: w.addedModels()}
	for i, r := range w.robots {
		snapshot.Robots[i] = r.clone()
	}
	for _, thing := range w.things {
		snapshot.Things = append(snapshot.Things, thing.ThingState)
	}
	for _, lift := range w.lifts {
		snapshot.Lifts = append(snapshot.Lifts, lift.clone())
	}
	return snapshot
}

func (s RobotState) clone() RobotState {
	s.Schedule, s.Delayed, s.Pilot = s.Clone(), slices.Clone(s.Delayed), s.Pilot.Clone()
	if s.Goal != nil {
		s.Goal = new(*s.Goal)
	}
	return s
}

// Restore replaces the state with a snapshot from a world of the same map and setup.
// Every Robot and Thing is a new one afterwards, and there are no events.
func (w *World) Restore(snapshot Snapshot) error {
	if len(snapshot.Robots) > MaxRobots || len(snapshot.Things) > MaxThings {
		return Refuse(ErrLimit, "the snapshot has %d robots and %d things, and the limits are %d and %d",
			len(snapshot.Robots), len(snapshot.Things), MaxRobots, MaxThings)
	}
	if err := w.restoreModels(snapshot.Models); err != nil {
		return err
	}
	carried, err := checkLoads(&snapshot)
	if err != nil {
		return err
	}
	robots, names, rays := make([]*Robot, len(snapshot.Robots)), map[string]bool{}, 0
	for i, state := range snapshot.Robots {
		r, err := w.newRobot(state.clone())
		if err == nil {
			rays += r.compiled.sensors.Rays
			err = cmp.Or(r.checkState(), checkRays(rays), w.checkGoalLevel(r.Goal))
		}
		if err == nil && i > 0 && state.ID <= robots[i-1].ID {
			err = errors.New("its id is out of order")
		}
		if err == nil && names[state.Name] {
			err = errors.New("another has its name")
		}
		if names[state.Name] = true; err != nil {
			return fmt.Errorf("robot %q in the snapshot: %w", state.Name, err)
		}
		robots[i] = r
	}
	specs := make([]ThingSpec, len(snapshot.Things))
	for i, state := range snapshot.Things {
		if err := w.checkThing(&state, carried[state.Name]); err != nil {
			return fmt.Errorf("in the snapshot: %w", err)
		}
		specs[i] = state.ThingSpec
	}
	if err := w.setup.checkLimits(specs); err != nil {
		return fmt.Errorf("in the snapshot: %w", err)
	}
	if err := w.restoreLifts(snapshot.Lifts); err != nil {
		return fmt.Errorf("in the snapshot: %w", err)
	}
	w.steps, w.tick, w.lastID, w.robots, w.rays = snapshot.Steps, snapshot.Tick, snapshot.LastID, nil, 0
	w.guided = nil
	clear(w.byID)
	clear(w.byName)
	w.restoreThings(snapshot.Things)
	for _, r := range robots {
		if w.register(r); r.burden != nil {
			r.hold(w.Thing(r.Carried.Name))
		}
	}
	w.rebuildBroadphase()
	for _, lift := range w.lifts {
		w.carry(lift)
	}
	return nil
}

func (w *World) checkGoalLevel(goal *Goal) error {
	if goal == nil {
		return nil
	}
	return w.checkLevels(goal.Pose.Level)
}

// checkState refuses what no run gives, and what a step might never finish with.
func (r *Robot) checkState() error {
	switch {
	case r.tooFast():
		return errors.New("it moves faster than its model can")
	case !(r.Drained >= 0 && r.Drained <= 1) || r.Drained > 0 && r.compiled.battery == nil:
		return errors.New("its charge is out of range")
	case len(r.Delayed) > ticks(maxDelay)+1:
		return fmt.Errorf("%d commands wait for it", len(r.Delayed))
	}
	return errors.Join(r.compiled.sensors.Check(&r.Schedule), r.Vehicle().Validate(), CheckName(r.Name), checkPose(r.Pose), checkPose(r.Spawn), r.Faults.Validate(r.Model()))
}

// tooFast leaves room for rounding, and for another engine.
func (r *Robot) tooFast() bool {
	drive := &r.compiled.model.Drive
	return r.Wheels.Planar().Len() > 2*drive.TopSpeed() || math.Abs(r.Wheels.Angular) > 2*drive.MaxTurnRate
}

// Hash sums up the time and every robot's and thing's motion.
func (w *World) Hash() uint64 {
	h := hasher{rng.Key(w.steps).With(uint64(w.tick))}
	for _, r := range w.robots {
		h.add(float64(r.ID), float64(r.CommandLeft), float64(r.Collisions), float64(r.GoalsReached))
		h.pose(r.Pose)
		h.pose(r.Odom)
		h.add(r.Wheels.Linear, r.Wheels.Lateral, r.Wheels.Angular, r.Command.Linear, r.Command.Lateral, r.Command.Angular)
		if r.Goal != nil {
			h.pose(r.Goal.Pose)
		}
		if r.compiled.battery != nil {
			h.add(r.Drained)
		}
	}
	for _, thing := range w.things {
		h.pose(thing.Now)
	}
	for _, lift := range w.lifts {
		h.add(lift.Z)
	}
	return uint64(h.sum)
}

type hasher struct{ sum rng.Key }

func (h *hasher) add(values ...float64) {
	for _, value := range values {
		if value == 0 {
			value = 0 // JSON may drop the sign of a zero, on which nothing depends
		}
		h.sum = h.sum.With(math.Float64bits(value))
	}
}

func (h *hasher) pose(p geom.Pose) {
	if h.add(p.X, p.Y, p.Theta); p.Level != 0 {
		h.add(float64(p.Level))
	}
}
