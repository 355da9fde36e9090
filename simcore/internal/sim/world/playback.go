package world

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// This file lets a world show a run that it cannot recompute, because another engine
// made it: bodies are put where a recording has them, and only the sensors work.

// Roster says who is in a world, in the order of Robots and Things.
type Roster struct {
	Robots []Member    `json:"robots"`
	Things []ThingSpec `json:"things"`
	// Models are as in a Snapshot.
	Models []*model.Model `json:"models,omitempty"`
}

// Member is a robot in a roster.
type Member struct {
	ID    int32  `json:"id"`
	Name  string `json:"name"`
	Model string `json:"model"`
}

// BodyState is what a recording stores of a robot. A thing has only the Pose.
type BodyState struct {
	Pose                      geom.Pose
	Contact, TimedOut, Parked bool
	Goal                      *geom.Pose
}

// Roster lists the robots and things. It shares nothing that the world will change.
func (w *World) Roster() Roster {
	roster := Roster{Robots: make([]Member, len(w.robots)), Things: make([]ThingSpec, len(w.things)), Models: w.addedModels()}
	for i, r := range w.robots {
		roster.Robots[i] = Member{r.ID, r.Name, r.ModelName}
	}
	for i, thing := range w.things {
		roster.Things[i] = thing.ThingSpec
	}
	return roster
}

// SetRoster is Restore for a roster. Robots that stay keep their state; Show must place the rest.
func (w *World) SetRoster(roster Roster) error {
	snapshot := Snapshot{Steps: w.steps, Tick: w.tick, LastID: w.lastID, Models: roster.Models}
	for _, lift := range w.lifts {
		snapshot.Lifts = append(snapshot.Lifts, lift.LiftState)
	}
	if err := w.restoreModels(roster.Models); err != nil {
		return err
	}
	for _, member := range roster.Robots {
		r := w.byID[member.ID]
		if r == nil || r.Name != member.Name || r.ModelName != member.Model {
			var err error
			if r, err = w.newRobot(RobotState{ID: member.ID, Name: member.Name, ModelName: member.Model}); err != nil {
				return err
			}
			r.scheduleSensors(false)
		}
		snapshot.Robots = append(snapshot.Robots, r.RobotState)
	}
	for _, spec := range roster.Things {
		snapshot.Things = append(snapshot.Things, spec.initialState())
	}
	return w.Restore(snapshot)
}

// SetPoses places the robots, and then the things. Velocities follow from the time since the last Show.
func (w *World) SetPoses(bodies []BodyState, since time.Duration) error {
	if len(bodies) != len(w.robots)+len(w.things) {
		return fmt.Errorf("there are %d poses for %d robots and things", len(bodies), len(w.robots)+len(w.things))
	}
	for _, body := range bodies {
		err := cmp.Or(checkPose(body.Pose), w.checkLevels(body.Pose.Level))
		if body.Goal != nil {
			err = errors.Join(err, checkPose(*body.Goal))
		}
		if err != nil {
			return err
		}
	}
	for i, r := range w.robots {
		w.setPose(r, bodies[i], since.Seconds())
	}
	for i, thing := range w.things {
		thing.place(bodies[len(w.robots)+i].Pose)
	}
	w.rebuildBroadphase()
	return nil
}

func (w *World) setPose(r *Robot, body BodyState, seconds float64) {
	if seconds > 0 {
		way := body.Pose.Position().Sub(r.Pose.Position()).Rotate(geom.SinCos(-r.Pose.Theta))
		r.Wheels = geom.Twist{Linear: way.X, Lateral: way.Y, Angular: geom.WrapAngle(body.Pose.Theta - r.Pose.Theta)}.Scale(1 / seconds)
		if r.tooFast() { // it was put there
			r.Wheels = geom.Twist{}
		}
	}
	r.putOn(r.planNear(r.terrain, body.Pose, longestStride), body.Pose)
	r.startOdometry(body.Pose)
	r.Contact, r.Parked = body.Contact, body.Parked
	r.Goal, r.CommandLeft, r.Faults.Slip = nil, 1, 0
	if body.Goal != nil {
		r.Goal = &Goal{Pose: *body.Goal}
	}
	if body.TimedOut {
		r.CommandLeft = 0
	}
	r.collider.place(r.Pose)
}

// StepSensorsOnly is Step with nothing moved: it sets the time, and takes the readings that fall due.
func (w *World) StepSensorsOnly(now time.Duration) {
	w.steps++
	w.tick = int64(now / Tick)
	for _, r := range w.robots {
		w.advanceSensors(r)
	}
	w.pool.sense(w.robots)
}
