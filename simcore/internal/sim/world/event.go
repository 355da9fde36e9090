package world

import "slices"

// Event is something that happened to a robot, and that its owner should hear of.
type Event struct {
	Kind  EventKind
	Robot *Robot
	// Reason says why it was removed.
	Reason string
}

// EventKind says what happened.
type EventKind int

// The kinds of event. After Moved, Kidnapped and Lifted the robot's Pose is the new one.
const (
	Added EventKind = iota
	Removed
	Moved
	Kidnapped
	GoalGiven
	// Lifted says that a lift has brought it to another level.
	Lifted
)

// Subscribe has hear called with each event as it happens, on the world's goroutine and after
// earlier subscribers, until cancel is called. It must not change the world.
func (w *World) Subscribe(hear func(Event)) (cancel func()) {
	w.subscribers = append(w.subscribers, &hear)
	return func() {
		// The copy lets a subscriber cancel while an event is going round.
		w.subscribers = slices.DeleteFunc(slices.Clone(w.subscribers), func(other *func(Event)) bool { return other == &hear })
	}
}

func (w *World) notify(event Event) {
	for _, hear := range w.subscribers {
		(*hear)(event)
	}
}
