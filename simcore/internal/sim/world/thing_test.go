package world

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

func person(name string, route ...geom.Vec2) ThingSpec {
	spec := DefaultPerson()
	spec.Name, spec.Route = name, route
	return spec
}

func door(pose geom.Pose, spec DoorSpec) ThingSpec {
	leaf := model.Body{Height: 2, Polygon: []geom.Vec2{{X: 0, Y: -0.02}, {X: 1, Y: -0.02}, {X: 1, Y: 0.02}, {X: 0, Y: 0.02}}}
	return ThingSpec{Name: "door", Kind: Door, Body: leaf, Pose: pose, Door: spec}
}

// busyThings are one of each kind, all clear of the room's diagonal.
func busyThings() []ThingSpec {
	return []ThingSpec{
		{Name: "crate", Kind: Box, Body: model.Box(3.2, 0.4, 1), Pose: geom.Pose{X: -2, Y: 4.5}},
		person("walker", geom.Vec2{X: -4, Y: -1}, geom.Vec2{X: 1, Y: 3.5}),
		{Name: "cart", Kind: Vehicle, Body: model.Box(1, 0.6, 1), Speed: 1, Route: []geom.Vec2{{X: -1, Y: -4}, {X: 4, Y: -4}, {X: 4, Y: 1}}},
		door(geom.Pose{X: 3, Y: 3.5}, DoorSpec{Swing: math.Pi / 2, Duration: 0.3, Period: 1}),
	}
}

func TestPeopleGiveWayToRobotsAndEachOther(t *testing.T) {
	west, east := geom.Vec2{X: -4}, geom.Vec2{X: 4}
	w := newWorld(t, room(t), Setup{Things: []ThingSpec{person("a", west, east), person("b", east, west)}})
	r := addAt(t, w, "", -2, 0, 0)
	laps, least := map[string]int{}, 1.0
	for range 30 * ticksPerSecond {
		before := w.Snapshot()
		w.Step()
		for i, thing := range w.things {
			if thing.Waypoint != before.Things[i].Waypoint {
				laps[thing.Name]++
			}
		}
		least = min(least, w.Clearance(r, 1))
	}
	if laps["a"] < 3 || laps["b"] < 3 || least < 0.05 || least > 0.6 || r.Collisions > 0 {
		t.Errorf("waypoints reached: %v; nearest to the robot: %v m", laps, least)
	}
}

func TestAVehicleWaitsForARobot(t *testing.T) {
	w := newWorld(t, room(t), Setup{Things: busyThings()[2:3]})
	r := addAt(t, w, "", 2, -4, math.Pi/2)
	run(w, 5)
	near(t, "the gap that it leaves", w.Clearance(r, 1), vehicleGap, 0.011)
	hold(t, w, r, forward, 1.5)
	if run(w, 3); w.things[0].Waypoint != 2 {
		t.Errorf("the vehicle did not drive on: it is at %v", w.things[0].Now)
	}
}

func TestADoorIsSeenAndNeverShutsOnARobot(t *testing.T) {
	w := newWorld(t, room(t), Setup{Things: []ThingSpec{door(geom.Pose{X: 1, Y: -0.5, Theta: math.Pi / 2}, DoorSpec{Slide: 1, Duration: 1})}})
	r, leaf := addAt(t, w, "", 0, 0, 0), w.things[0]
	near(t, "range to the shut door", nextScan(t, w, r)[180], 0.98, 1e-5)
	must(t, w.Apply(Input{SetDoor: &SetDoor{Name: "door", Open: true}}))
	run(w, 1.1)
	near(t, "range through the open door", nextScan(t, w, r)[180], 5, 1e-5)

	must(t, w.Apply(Input{Move: &Move{Robot: r.ID, Pose: geom.Pose{X: 1}}}))
	must(t, w.Apply(Input{SetDoor: &SetDoor{Name: "door"}}))
	run(w, 2)
	near(t, "openness against the robot", leaf.Openness, 0.72, 0.011)
	if hold(t, w, r, forward, 2) || leaf.Openness != 0 {
		t.Errorf("the robot is at %v, and the door %v open", r.Pose, leaf.Openness)
	}
}

func TestADoorOpensForWhoComesNear(t *testing.T) {
	w := newWorld(t, room(t), Setup{Things: []ThingSpec{door(geom.Pose{X: 1, Y: -0.5, Theta: math.Pi / 2}, DoorSpec{Swing: -math.Pi / 2, Duration: 1, Sense: 1.5})}})
	r := addAt(t, w, "", -3, 0, 0)
	if hold(t, w, r, forward, 7.5) || r.Pose.X < 4 || w.things[0].Openness != 0 {
		t.Errorf("the robot is at %v, and the door %v open", r.Pose, w.things[0].Openness)
	}
}

func TestABoxIsNeverPutOnARobot(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	box := PutBox{Name: "box", Body: model.Box(2, 2, 1), Pose: geom.Pose{X: 3}}
	must(t, w.Apply(Input{PutBox: &box}))
	box.Pose.X = 0 // all round the robot, touching none of its footprint
	if err := w.Apply(Input{PutBox: &box}); !errors.Is(err, ErrBlocked) {
		t.Errorf("putting a box over a robot: %v", err)
	}
	hold(t, w, r, forward, 3)
	near(t, "x at the box", r.Pose.X, 1.78, 1e-4)
	must(t, w.Apply(Input{RemoveThing: &RemoveThing{Name: "box"}}))
	if hold(t, w, r, forward, 1) {
		t.Error("a box that was removed still blocks")
	}
}

func TestARouteThroughAWallIsRefused(t *testing.T) {
	_, err := New(site.New(room(t, wall(0, -1, 0, 1, 0, 2))), Setup{Things: []ThingSpec{person("ghost", geom.Vec2{X: -2}, geom.Vec2{X: 2})}}, 1)
	if err == nil || !strings.Contains(err.Error(), `person "ghost"`) || !strings.Contains(err.Error(), "meets the map") {
		t.Errorf("got %v", err)
	}
}

func TestACrowdKeepsWalking(t *testing.T) {
	w := newWorld(t, warehouse.Map(), Setup{Crowd: 50})
	walked := make([]float64, len(w.things))
	for range 20 {
		before := w.Snapshot()
		run(w, 1)
		for i, thing := range w.things {
			walked[i] += thing.Now.Position().Sub(before.Things[i].Now.Position()).Len()
		}
	}
	if len(walked) != 50 || slices.Min(walked) < 8 || len(w.Setup().Things) != 50 || w.Setup().Crowd != 0 {
		t.Errorf("in 20 s people walked %.1f m", walked)
	}
}
