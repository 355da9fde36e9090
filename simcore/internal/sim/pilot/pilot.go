// Package pilot decides the commands of robots that drive themselves.
//
// A pilot runs in the parallel phase of a tick, in which the world stands still. It reads its
// Situation and writes only its own Memory, so any number of threads give the same run. It budgets
// its work in ticks, never in wall time. Recordings replay its decisions, so a pilot never
// changes what it does with an old input: a better one gets a new name.
package pilot

import (
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

// Pilot drives any number of robots. It keeps all that it knows of one in that robot's Memory.
type Pilot interface {
	// Due is called in every tick, and reports whether to call Steer in it. Turn is the tick
	// plus the robot's id, by which a pilot spreads its robots over the ticks.
	Due(memory *Memory, turn int64) bool
	// Steer returns the robot's next command.
	Steer(memory *Memory, s *Situation) geom.Twist
}

// Memory is what pilots keep of one robot between ticks. Recordings store it.
type Memory struct {
	// Turn is the side, 1 or -1, that a wanderer is turning to until the way is free.
	Turn float64 `json:"turn,omitempty"`
	// Backing is for how many more ticks a wanderer reverses.
	Backing int `json:"backing,omitempty"`
	// Yield is for how many more ticks someone else's command overrules the pilot.
	Yield int `json:"yield,omitempty"`
	// Navigation is set for a navigator.
	Navigation *Navigation `json:"navigation,omitempty"`

	Guided *GuidedMemory `json:"guided,omitempty"`
}

// Clone returns a copy that shares nothing which a pilot will change.
func (m Memory) Clone() Memory {
	if m.Navigation != nil {
		m.Navigation = new(*m.Navigation)
	}
	m.Guided = m.Guided.clone()
	return m
}

// Situation is what a pilot may know. It steers by the true geometry and not by scans, so that
// poses do not depend on whether anyone listens to the sensors.
type Situation struct {
	Turn  int64   // as in Due
	Key   rng.Key // the robot's own
	Model *model.Model
	// Radius (m) bounds the body.
	Radius float64
	Pose   geom.Pose
	// InContact is set if the robot touched something in the tick before.
	InContact bool
	// Goal is valid if HasGoal is set.
	HasGoal bool
	Goal    Goal
	Plan    *floorplan.Plan
	Bodies  Bodies
	// View is set for a navigator.
	View  *View
	Field Field
}

// Goal is where to stop.
type Goal struct {
	Pose geom.Pose
	// Within is how near to come, in metres.
	Within float64
	// HeadingWithin is how exactly to turn, in radians. Zero means not at all.
	HeadingWithin float64
}

// Bodies are the other robots and the things.
type Bodies interface {
	// Distances returns how far each point is from the nearest body, or infinity. It may leave out
	// bodies that do not come within radius of centre.
	Distances(centre geom.Vec2, radius float64, points [3]geom.Vec2) [3]float64
}
