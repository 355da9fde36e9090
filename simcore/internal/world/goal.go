package world

import (
	"math"

	"paddock/simcore/internal/geom"
)

const (
	// GoalTolerance (m) is Nav2's own 0.25 m, and as much again for its error in localising.
	GoalTolerance = 0.5
	// goalMargin (m) keeps patrol goals out of a costmap's inflation and of tight corners.
	goalMargin = 0.45
	// leastTrip (m) is how far away a patrol goal should be.
	leastTrip = 3
	// A robot has stopped when it has moved less than this (m/s, rad/s) for settleTicks.
	restingSpeed = 0.03
	settleTicks  = ticksPerSecond
	// A goal is overdue once its robot has rested for repeatTicks. A patrol picks another after maxRepeats.
	repeatTicks = 8 * ticksPerSecond
	maxRepeats  = 3
)

// Goal is where a robot has been told to go. It ends when the robot stops there.
type Goal struct {
	Pose    geom.Pose `json:"pose"`
	Resting int       `json:"resting"` // ticks
	Repeats int       `json:"repeats"`
}

// Overdue reports whether to tell the robot again, since its stack may not have been listening.
func (g *Goal) Overdue() bool { return g.Resting >= repeatTicks }

// SetGoal gives a robot a goal, or with no pose takes it away.
type SetGoal struct {
	Robot int32      `json:"robot"`
	Pose  *geom.Pose `json:"pose"`
}

func (w *World) setGoal(r *Robot, pose *geom.Pose) error {
	if pose == nil {
		r.Goal = nil
		return nil
	}
	if err := checkPose(*pose); err != nil {
		return err
	}
	w.giveGoal(r, *pose)
	return nil
}

func (w *World) giveGoal(r *Robot, pose geom.Pose) {
	pose.Theta = geom.WrapAngle(pose.Theta)
	r.Goal = &Goal{Pose: pose}
	w.notify(Event{Kind: GoalGiven, Robot: r})
}

// followGoal notes a robot's arrival, and keeps a patrol going.
func (w *World) followGoal(r *Robot) {
	patrols := w.setup.Patrol && !r.Parked && !r.Wanders
	goal := r.Goal
	if goal == nil {
		if patrols {
			w.pickGoal(r)
		}
		return
	}
	goal.Resting++
	if r.Wheels.Planar().Len() > restingSpeed || math.Abs(r.Wheels.Angular) > restingSpeed {
		goal.Resting = 0
	}
	switch {
	case goal.Resting >= settleTicks && goal.Pose.Position().Sub(r.Pose.Position()).Len() <= GoalTolerance:
		r.Goal = nil
		r.GoalsReached++
	case !patrols || !goal.Overdue():
	case goal.Repeats == maxRepeats:
		r.Goal = nil
	default:
		goal.Resting = 0
		goal.Repeats++
		w.notify(Event{Kind: GoalGiven, Robot: r})
	}
}

// pickGoal tries one random place in each tick, so that a full map costs little.
func (w *World) pickGoal(r *Robot) {
	spots := r.kit.openSpots(goalMargin)
	if len(spots) == 0 {
		return
	}
	key := w.random(r, keyGoal)
	at := spots[key.Index(len(spots))]
	// Once a second a short trip will do, as a small map has no other.
	if trip := at.Sub(r.Pose.Position()).Len(); trip < 2*GoalTolerance || trip < leastTrip && w.tick%int64(ticksPerSecond) != 0 {
		return
	}
	if w.bodyOverlapping(&outline{at: at, reach: r.kit.reach + goalMargin}, &r.solid) == nil {
		w.giveGoal(r, faceOpenFloor(r.kit, at, key))
	}
}
