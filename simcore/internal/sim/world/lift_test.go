package world

import (
	"math"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// liftWorld has a room of meshes below and a grid 3 m up. The lift at (3, 2) opens towards -x.
func liftWorld(t *testing.T) (*World, *Lift) {
	spec := LiftSpec{Name: "up", Pose: geom.Pose{X: 3, Y: 2, Theta: math.Pi}, Length: 2, Width: 1.6, Levels: []int{0, 1}, Speed: 1, DoorTime: 1, Dwell: 2}
	m, err := scene.Stack([]*scene.Map{room(t), field(t, geom.Vec2{X: -1}, 3)}, 0)
	must(t, err)
	m, err = m.WithCabins(spec.Cabins())
	must(t, err)
	w := newWorld(t, m, Setup{Lifts: []LiftSpec{spec}, Things: spec.Doors()})
	must(t, w.CheckCabins(w.Lift("up")))
	return w, w.Lift("up")
}

func call(t *testing.T, w *World, level int) {
	t.Helper()
	must(t, w.Apply(Input{CallLift: &CallLift{"up", level}}))
}

func TestALiftCarriesARobot(t *testing.T) {
	w, lift := liftWorld(t)
	var events []EventKind
	rider := addAt(t, w, "", 0.8, 2, 0)
	waiting, err := w.AddRobot(AddRobot{Pose: &geom.Pose{X: 1, Y: 2.5, Level: 1}})
	must(t, err)
	w.Subscribe(func(e Event) { events = append(events, e.Kind) })
	if hold(t, w, waiting, forward, 2); !strings.Contains(waiting.Obstacle(), "door") {
		t.Errorf("at the empty shaft a robot is at %v, after %q", waiting.Pose, waiting.Obstacle())
	}
	hold(t, w, waiting, geom.Twist{Linear: -1}, 0.5)

	hold(t, w, rider, forward, 0.7) // and it rolls on into the doorway
	run(w, 1)
	call(t, w, 1)
	if run(w, 5); lift.Moving || w.Openness(lift) != 1 {
		t.Fatalf("the doors close on a robot at %v", rider.Pose)
	}
	hold(t, w, rider, geom.Twist{Linear: 0.5}, 1.5)
	for !lift.Moving && w.Seconds() < 60 {
		w.Step()
	}
	run(w, 1.5)
	near(t, "the height half way", rider.Stance().Z, 1.5, 0.02)

	snapshot := w.Snapshot()
	must(t, w.Apply(Input{HaltLift: &HaltLift{"up", true}}))
	run(w, 5)
	near(t, "the height while halted", rider.Stance().Z, 1.5, 0.02)
	must(t, w.Restore(snapshot))
	rider = w.Robot(rider.ID)
	near(t, "the height from a snapshot", rider.Stance().Z, 1.5, 0.02)

	run(w, 1.5+1.1)
	if rider.Pose.Level != 1 || rider.Stance().Z != 3 || w.Openness(lift) != 1 || len(lift.Calls) > 0 || len(events) != 1 || events[0] != Lifted {
		t.Fatalf("the rider is at %v, %v and the lift at %+v, after events %v", rider.Pose, rider.Stance(), lift.LiftState, events)
	}
	if hold(t, w, rider, geom.Twist{Linear: -1}, 2.5) || rider.Collisions > 0 {
		t.Errorf("on its way out it hits %s", rider.Obstacle())
	}
	must(t, w.Apply(Input{Reset: &Reset{}}))
	if rider.Pose.Level != 0 || lift.Level != 0 || w.Openness(lift) != 1 {
		t.Errorf("a reset leaves the rider at %v, and the lift at %+v", rider.Pose, lift.LiftState)
	}
}

func TestWhatALiftRefuses(t *testing.T) {
	w, lift := liftWorld(t)
	if _, err := New(w.site, Setup{Lifts: []LiftSpec{lift.LiftSpec, lift.LiftSpec}}, 1); err == nil || !strings.Contains(err.Error(), "overlap") {
		t.Errorf("two lifts in one shaft give %v", err)
	}
	for want, input := range map[string]Input{
		"does not serve level 2": {CallLift: &CallLift{"up", 2}},
		"no lift named":          {CallLift: &CallLift{"down", 0}},
		"call the lift instead":  {SetDoor: &SetDoor{"up 1 left", true}},
		"which needs it":         {RemoveThing: &RemoveThing{"up 1 left"}},
		"cabin is elsewhere":     {AddRobot: &AddRobot{Pose: &geom.Pose{X: 3, Y: 2, Level: 1}}},
		"carries only robots":    {PutBox: &PutBox{"box", DefaultBox(), geom.Pose{X: 3, Y: 2}}},
	} {
		if err := w.Apply(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABoxInTheDoorwayHoldsALift(t *testing.T) {
	w, lift := liftWorld(t)
	must(t, w.Apply(Input{PutBox: &PutBox{"pallet", DefaultBox(), geom.Pose{X: 1.9, Y: 2}}}))
	call(t, w, 1)
	if run(w, 10); lift.Level != 0 || lift.Moving || w.Openness(lift) != 1 {
		t.Fatalf("the doors close through a box, and the lift is at %+v", lift.LiftState)
	}
	must(t, w.Apply(Input{RemoveThing: &RemoveThing{"pallet"}}))
	if run(w, 10); lift.Level != 1 {
		t.Errorf("with its doorway clear, the lift is at %+v", lift.LiftState)
	}
}

func TestACabinNeedsRoomUnderTheLevelAbove(t *testing.T) {
	_, lift := liftWorld(t)
	m, err := scene.Stack([]*scene.Map{room(t), field(t, geom.Vec2{X: -1}, 1.6)}, 0)
	must(t, err)
	m, err = m.WithCabins(lift.Cabins())
	must(t, err)
	w := newWorld(t, m, Setup{Lifts: []LiftSpec{lift.LiftSpec}, Things: lift.Doors()})
	if err := w.CheckCabins(w.Lift("up")); err == nil || !strings.Contains(err.Error(), "at least 2 m apart") {
		t.Errorf("a door that would shut the level above in gives %v", err)
	}
}

func TestAHaltedLiftsDoorsDoNotCloseOnARobot(t *testing.T) {
	w, lift := liftWorld(t)
	call(t, w, 1)
	run(w, 0.1)
	must(t, w.Apply(Input{HaltLift: &HaltLift{"up", true}}))
	addAt(t, w, "", 2, 2, 0)
	if run(w, 3); w.Openness(lift) != 1 {
		t.Errorf("with a robot between them, they are %.2f open", w.Openness(lift))
	}
}
