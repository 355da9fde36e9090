package pilot

import (
	"fmt"

	"paddock/simcore/internal/sim/geom"
)

// The names of pilots, which recordings store.
const (
	// NavigatorName is that of the pilot that plans its way to a goal.
	NavigatorName = "navigator"
)

// Named returns the pilot with that name, or nil.
func Named(name string) Pilot {
	return map[string]Pilot{
		NavigatorName: Navigator{},
		GuidedName:    Guided{},
	}[name]
}

// Reporter is a pilot that can say what it is doing.
type Reporter interface {
	// Status is cheap enough to ask of every robot in every tick.
	Status(memory *Memory) Status
	// Path returns the poses that the robot has yet to pass, in a new slice.
	Path(memory *Memory) []geom.Pose
}

// Status is what a pilot is doing.
type Status struct {
	// Busy is set while it has somewhere to go.
	Busy bool
	// Waits is what holds it up, if anything does.
	Waits Wait
}

// Wait is what a robot waits for. The zero value is nothing.
type Wait struct {
	Kind WaitKind `json:"kind"`
	// Name is that of the robot, thing, door or lift.
	Name string `json:"name,omitempty"`
}

// Describe says it as a clause.
func (w Wait) Describe() string {
	if w.Kind == ForWay {
		return "the map leaves it no way"
	}
	return fmt.Sprintf("waiting for %s %q", w.Kind, w.Name)
}

// WaitKind says what sort of thing a robot waits for.
type WaitKind string

// What a robot may wait for. ForWay has no name: the map leaves it no way.
const (
	ForRobot WaitKind = "robot"
	ForThing WaitKind = "thing"
	ForDoor  WaitKind = "door"
	ForLift  WaitKind = "lift"
	ForWay   WaitKind = "way"
)
