package world

import (
	"math"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

// In the garage, this is on the ramp's lower half, with 1.2 m of room beneath it.
var onTheRamp = geom.Pose{X: 8, Theta: math.Pi / 2}

// driveBeneath takes a robot from 3 m beside that pose to the floor under it.
func driveBeneath(t *testing.T, w *World, r *Robot) {
	t.Helper()
	hold(t, w, r, forward, 3)
	if hold(t, w, r, geom.Twist{}, 2); math.Abs(r.Pose.Y) > 0.1 || r.Stance().Z != 0 || r.Collisions > 0 {
		t.Fatalf("it is at %v, %v", r.Pose, r.Stance())
	}
}

func TestWhatIsOnARampIsOutOfReachFromBeneath(t *testing.T) {
	dock := DefaultDock()
	dock.Name, dock.Pose = "dock", onTheRamp
	w := newWorld(t, garage(t), Setup{Docks: []Dock{dock}, Things: []ThingSpec{loadAt(Shelf, "s", 8, 0)}})
	r := addAt(t, w, "", 8, -3, math.Pi/2)
	send(t, w, r, onTheRamp, Tolerance{})
	if driveBeneath(t, w, r); r.Goal == nil || w.DockOf(r) != nil {
		t.Errorf("its goal is %v, and its dock %v", r.Goal, w.DockOf(r))
	}
	refused(t, w, Input{Pick: &Pick{Robot: r.ID, Name: "s"}}, "out of reach")
	if above := addAt(t, w, "", 8, 0, math.Pi/2); w.DockOf(above) == nil {
		t.Error("one on the ramp is not docked")
	}
}

func TestALoadThatIsDroppedBeneathARampStaysThere(t *testing.T) {
	shelf := loadAt(Shelf, "s", 8, -3)
	shelf.Body.Height = 0.8
	w := newWorld(t, garage(t), Setup{Things: []ThingSpec{shelf}})
	r := addAt(t, w, "", 8, -3, math.Pi/2)
	must(t, w.Apply(Input{Pick: &Pick{Robot: r.ID}}))
	driveBeneath(t, w, r)
	must(t, w.Apply(Input{Drop: &Drop{Robot: r.ID}}))
	for _, w := range []*World{w, twin(t, w)} {
		before := w.Height(w.Thing("s"))
		must(t, w.Apply(Input{Pick: &Pick{Robot: r.ID}}))
		if z := w.Robot(r.ID).Stance().Z; before != 0 || z != 0 {
			t.Errorf("the shelf was %g m up, and the robot is %g m up", before, z)
		}
	}
}

func TestAVehiclePassesBeneathARampAndAPersonCannot(t *testing.T) {
	ground, across := siteOf(garage(t)), []geom.Vec2{{X: 8, Y: -4}, {X: 8, Y: 4}}
	w, err := New(ground, Setup{Things: []ThingSpec{{Name: "v", Kind: Vehicle, Body: model.Box(0.6, 0.4, 0.5), Route: across, Speed: 1}}}, 1)
	must(t, err)
	defer w.Close()
	if run(w, 4); math.Abs(w.Thing("v").Now.Y) > 0.1 || w.Height(w.Thing("v")) != 0 {
		t.Errorf("it is at %v, %g m up", w.Thing("v").Now, w.Height(w.Thing("v")))
	}
	person := DefaultPerson()
	person.Name, person.Route = "p", across
	if _, err := New(ground, Setup{Things: []ThingSpec{person}}, 1); err == nil || !strings.Contains(err.Error(), "meets the map") {
		t.Errorf("a walk through the ramp's side gives %v", err)
	}
}

func TestALaneBeneathARampDoesNotLeadToAGoalOnIt(t *testing.T) {
	graph := lanes.Graph{Nodes: []lanes.Node{{Name: "a", X: 8, Y: -4}, {Name: "b", X: 8, Y: 4}}, Edges: []lanes.Edge{{From: 0, To: 1}}}
	w := newWorld(t, garage(t), Setup{Lanes: graph})
	send(t, w, addNavigator(t, w, "", geom.Pose{X: 8, Y: -4}), onTheRamp, Tolerance{})
	if arrive(t, w, 60); len(w.BlockedLanes()) > 0 {
		t.Errorf("these count as blocked: %v", w.BlockedLanes())
	}
}

func TestLanesMayLeadUpARampAndDownByLift(t *testing.T) {
	lift := LiftSpec{Name: "down", Pose: geom.Pose{X: 30, Theta: math.Pi}, Length: 2, Width: 1.6, Levels: []int{0, 1}, Speed: 1, DoorTime: 1, Dwell: 2}
	m, err := garage(t).WithCabins(lift.Cabins())
	must(t, err)
	graph := lanes.Graph{
		Nodes: []lanes.Node{{Name: "a", X: -2}, {Name: "b", X: 25, Level: 1}, {Name: "c", X: 30, Level: 1}, {Name: "d", X: 30}, {Name: "e", X: 25}},
		Edges: []lanes.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3, Lift: "down"}, {From: 3, To: 4}},
	}
	w := newWorld(t, m, Setup{Lanes: graph, Lifts: []LiftSpec{lift}, Things: lift.Doors()})
	send(t, w, addNavigator(t, w, "", geom.Pose{X: -2}), geom.Pose{X: 25}, Tolerance{})
	arrive(t, w, 90)
}

func TestAnExportedMapLeadsUpAnOpenRampPastTheChangeOfLevel(t *testing.T) {
	tall := mapOf(t, block(-5, -4, -0.2, 45, 4, 0), slope(0, -2, 35, 2, 0, 5), block(35, -4, 4.8, 45, 4, 5), wall(45, -4, 45, 4, 0, 8))
	grid := addAt(t, newWorld(t, tall, Setup{}), "", -3, 0, 0).terrain.Level(0).Grid(0)
	for x := 1.0; x < 18.5; x += 0.05 {
		walled := grid.At(geom.Vec2{X: x, Y: 1.98}) == scene.Occupied || grid.At(geom.Vec2{X: x, Y: 1.93}) == scene.Occupied || grid.At(geom.Vec2{X: x, Y: 2.03}) == scene.Occupied
		if middle := grid.At(geom.Vec2{X: x}); middle != scene.Free || !walled {
			t.Fatalf("at x = %.2f the ramp is %d, and its side is occupied: %v", x, middle, walled)
		}
	}
}

func TestARouteMayCrossAPit(t *testing.T) {
	person := DefaultPerson()
	person.Name, person.Route = "p", []geom.Vec2{{X: -4}, {X: 4}}
	w := newWorld(t, mapOf(t, slope(-9, -5, -1, 5, 0, 0), slope(-1, -5, 1, 5, -0.6, -0.6), slope(1, -5, 9, 5, 0, 0)), Setup{Things: []ThingSpec{person}})
	if run(w, 6); w.Thing("p").Now.X < 2 {
		t.Errorf("the person is at %v", w.Thing("p").Now)
	}
}
