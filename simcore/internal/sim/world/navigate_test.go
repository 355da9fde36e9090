package world

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
)

// fleetModels have each kind of drive and outline.
func fleetModels() []*model.Model {
	models := slices.DeleteFunc(model.Presets(), func(m *model.Model) bool {
		return !slices.Contains([]string{"default", "omni", "car", "turtlebot3_waffle"}, m.Name)
	})
	return append(models,
		variant("long", func(m *model.Model) { m.Body = model.Box(1.1, 0.5, 0.4) }),
		variant("sluggish", func(m *model.Model) { m.Drive.MaxAcceleration, m.Drive.MaxTurnAcceleration = 0.3, 0.6 }),
		variant("offset", func(m *model.Model) { m.Drive.Centre.X = 0.15 }))
}

func addNavigator(t testing.TB, w *World, modelName string, at geom.Pose) *Robot {
	t.Helper()
	r, err := w.AddRobot(AddRobot{Model: modelName, Pose: &at, Pilot: pilot.NavigatorName})
	must(t, err)
	return r
}

func send(t testing.TB, w *World, r *Robot, to geom.Pose, tolerance Tolerance) {
	t.Helper()
	must(t, w.Apply(Input{SetGoal: &SetGoal{Robot: r.ID, Pose: &to, Tolerance: tolerance}}))
}

// arrive runs until no robot has a goal, and calls watch after each step.
func arrive(t testing.TB, w *World, seconds float64, watch ...func()) {
	t.Helper()
	for end := w.Seconds() + seconds; w.Seconds() < end && slices.ContainsFunc(w.robots, func(r *Robot) bool { return r.Goal != nil }); {
		w.Step()
		for _, f := range watch {
			f()
		}
	}
	for _, r := range w.robots {
		if r.Goal != nil || r.Collisions > 0 {
			state, _ := json.Marshal(r.Pilot.Navigation)
			t.Errorf("%s, a %s, is at %.2v with the goal %v after %d collisions (%s): %s", r.Name, r.ModelName, r.Pose, r.Goal, r.Collisions, r.Obstacle(), state)
		}
	}
}

// parted is a room with a wall along x = 0, which has a doorway from y = 2 to 3.
func parted(t testing.TB) *scene.Map {
	return roomOf(t, 5, block(-0.05, -5, 0, 0.05, 2, 2), block(-0.05, 3, 0, 0.05, 5, 2))
}

func TestEveryKindOfRobotGoesThroughADoorwayToAnExactPose(t *testing.T) {
	s := siteOf(parted(t))
	for _, m := range fleetModels() {
		w, err := New(s, Setup{Models: []*model.Model{m}}, 1)
		must(t, err)
		r := addNavigator(t, w, "", geom.Pose{X: -2, Y: -3, Theta: -2})
		// The last goal is behind it, and the one before leaves no room to turn.
		for _, goal := range []geom.Pose{{X: 2, Y: -2, Theta: 2}, {X: 3, Y: -4.6}, {X: 2, Y: -4, Theta: 1}} {
			send(t, w, r, goal, Tolerance{Distance: 0.05, Heading: 0.05})
			arrive(t, w, 100)
		}
		w.Close()
	}
}

// aisle is a room with a passage for one from x = -3 to 3.
func aisle(t testing.TB) *scene.Map {
	return roomOf(t, 7, block(-3, -7, 0, 3, -0.42, 2), block(-3, 0.42, 0, 3, 7, 2))
}

func TestNavigatorsGiveWayInANarrowAisle(t *testing.T) {
	s := site.New(aisle(t))
	for _, c := range []struct {
		model string
		each  int
	}{{"default", 1}, {"default", 4}, {"long", 1}, {"car", 1}, {"omni", 2}} {
		w, err := New(s, Setup{Models: fleetModels()}, 1)
		must(t, err)
		for i := range c.each {
			for _, side := range []float64{-1, 1} {
				r := addNavigator(t, w, c.model, geom.Pose{X: side * (4.2 - 1.2*float64(i)), Theta: math.Acos(-side)})
				send(t, w, r, geom.Pose{X: -side * 5.5, Y: 2 + float64(i)}, Tolerance{})
			}
		}
		waited := false
		arrive(t, w, 120, func() { waited = waited || w.robots[len(w.robots)-1].Status().Waits.Kind == pilot.ForRobot })
		if w.Close(); !waited {
			t.Errorf("%v: the last one never waited for another", c)
		}
	}
}

func TestAnIdleNavigatorMakesRoomAndACorneredOneIsLetOut(t *testing.T) {
	w := newWorld(t, roomOf(t, 5, block(0, -5, 0, 5, -0.42, 2), block(0, 0.42, 0, 5, 5, 2)), Setup{})
	first, idle := addNavigator(t, w, "", geom.Pose{X: -2}), addNavigator(t, w, "", geom.Pose{X: 3})
	send(t, w, first, geom.Pose{X: 4.6}, Tolerance{Distance: 0.1})
	if arrive(t, w, 90); idle.Pose.X > 0 {
		t.Errorf("the idle one is still in the dead end, at %v", idle.Pose)
	}
}

func TestANavigatorWaitsForADoorAndGoesRoundABox(t *testing.T) {
	for _, spec := range []DoorSpec{{Swing: math.Pi / 2, Sense: 1.5, Duration: 2}, {Swing: -math.Pi / 2, Sense: 1.5, Duration: 2}, {Slide: -1, Duration: 1}} {
		leaf := door(geom.Pose{Y: 2, Theta: math.Pi / 2}, spec)
		w := newWorld(t, parted(t), Setup{Things: []ThingSpec{leaf}})
		r := addNavigator(t, w, "", geom.Pose{X: -4, Y: 2.5})
		send(t, w, r, geom.Pose{X: 4, Y: 2.5}, Tolerance{})
		run(w, 1)
		must(t, w.Apply(Input{PutBox: &PutBox{"crate", model.Box(0.3, 2.5, 1), geom.Pose{X: 2.5, Y: 2.5}}}))
		if spec.Sense == 0 {
			if run(w, 15); r.Status().Waits != (pilot.Wait{Kind: pilot.ForDoor, Name: leaf.Name}) {
				t.Errorf("before a shut door it is at %v, with %+v", r.Pose, r.Status())
			}
			must(t, w.Apply(Input{SetDoor: &SetDoor{leaf.Name, true}}))
		}
		arrive(t, w, 40)
	}
}

func TestANavigatorGoesRoundAVehicleThatWaitsForIt(t *testing.T) {
	cart := ThingSpec{Name: "cart", Kind: Vehicle, Body: model.Box(1.6, 1, 1), Speed: 1, Route: []geom.Vec2{{X: 2}, {X: -4}}}
	w := newWorld(t, room(t), Setup{Things: []ThingSpec{cart}})
	r := addNavigator(t, w, "", geom.Pose{})
	run(w, 3)
	send(t, w, r, geom.Pose{X: 4}, Tolerance{})
	arrive(t, w, 15)
}

func TestANavigatorSaysThatThereIsNoWay(t *testing.T) {
	w := newWorld(t, roomOf(t, 3, block(0, -3, 0, 0.1, 3, 2)), Setup{})
	r := addNavigator(t, w, "", geom.Pose{X: -2})
	send(t, w, r, geom.Pose{X: 2}, Tolerance{})
	if run(w, 5); r.Status() != (pilot.Status{Busy: true, Waits: pilot.Wait{Kind: pilot.ForWay}}) || r.Pose.X != -2 {
		t.Errorf("it is at %v, with %+v", r.Pose, r.Status())
	}
}

func TestNavigatorsTakeARampBetweenLevels(t *testing.T) {
	w := newWorld(t, garage(t), Setup{})
	up, down := addNavigator(t, w, "", geom.Pose{X: 25}), addNavigator(t, w, "", geom.Pose{X: 27, Level: 1})
	send(t, w, up, geom.Pose{X: 25, Level: 1}, Tolerance{})
	send(t, w, down, geom.Pose{X: 8}, Tolerance{})
	arrive(t, w, 90)
}

func twoStoreys(t *testing.T, lift LiftSpec) *World {
	m, err := scene.Stack([]*scene.Map{room(t), mapOf(t, block(-5, -5, 2.9, 5, 5, 3), wall(-5, -5, 5, -5, 3, 5), wall(-5, 5, 5, 5, 3, 5))}, 0)
	must(t, err)
	m, err = m.WithCabins(lift.Cabins())
	must(t, err)
	return newWorld(t, m, Setup{Models: fleetModels(), Lifts: []LiftSpec{lift}, Things: lift.Doors()})
}

func TestNavigatorsQueueForALift(t *testing.T) {
	lift := LiftSpec{Name: "up", Pose: geom.Pose{X: 3, Y: 2, Theta: math.Pi}, Length: 2, Width: 1.6, Levels: []int{0, 1}, Speed: 1, DoorTime: 1, Dwell: 2}
	w := twoStoreys(t, lift)
	for i, name := range []string{"default", "long", "car", "omni", "default"} {
		start := geom.Pose{X: -2, Y: float64(i) - 2, Level: i % 2}
		send(t, w, addNavigator(t, w, name, start), geom.Pose{X: -1, Y: start.Y - 1, Level: 1 - start.Level}, Tolerance{})
	}
	arrive(t, w, 240)
}

func TestANavigatorGoesRoundALiftsOpenDoors(t *testing.T) {
	for i, name := range []string{"default", "omni", "car", "long", "car", "default"} {
		lift := LiftSpec{Name: "up", Pose: geom.Pose{Theta: float64(i)}, Length: 2 - 0.6*float64(i/4), Width: 1.6 - 0.5*float64(i/4), Levels: []int{0, 1}, Speed: 1, DoorTime: 1, Dwell: 2}
		w := twoStoreys(t, lift)
		behind := func(y float64, level int) geom.Pose {
			at := lift.Pose.Apply(geom.Vec2{X: -3, Y: y})
			return geom.Pose{X: at.X, Y: at.Y, Level: level}
		}
		// The first comes to doors that are open, and the second must not wait where they slide to.
		for from := range 2 {
			r := addNavigator(t, w, name, behind(1.2, from))
			send(t, w, r, behind(-1, 1-from), Tolerance{})
			arrive(t, w, 120)
			must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
			must(t, w.Apply(Input{CallLift: &CallLift{Name: "up"}}))
			run(w, 8)
		}
	}
}

func TestANavigatorKeepsOutOfADoorsSwing(t *testing.T) {
	s := siteOf(parted(t))
	try := func(spec DoorSpec, name string, start geom.Pose) {
		w, err := New(s, Setup{Models: fleetModels(), Things: []ThingSpec{door(geom.Pose{Y: 2.02, Theta: math.Pi / 2}, spec)}}, 1)
		must(t, err)
		defer w.Close()
		send(t, w, addNavigator(t, w, name, start), geom.Pose{X: 3.6, Y: 2}, Tolerance{})
		arrive(t, w, 120)
	}
	for _, name := range []string{"default", "omni", "car", "turtlebot3_waffle"} {
		for y := -3.0; y < 5; y += 1.5 {
			try(DoorSpec{Swing: math.Pi / 2, Period: 10, Duration: 2}, name, geom.Pose{X: -2, Y: y})
		}
		try(DoorSpec{Swing: math.Pi / 2, Sense: 1.5, Duration: 2}, name, geom.Pose{X: -0.55, Y: 1.7, Theta: 1.8})
	}
}

func TestADoorOnATimerHitsNobodyInAQueue(t *testing.T) {
	s, leaf := siteOf(parted(t)), door(geom.Pose{Y: 2, Theta: math.Pi / 2}, DoorSpec{Swing: math.Pi / 2, Period: 10, Duration: 2})
	for seed := range uint64(8) {
		w, err := New(s, Setup{Models: fleetModels(), Things: []ThingSpec{leaf}}, 1)
		must(t, err)
		random := rand.New(rand.NewPCG(seed, 1))
		for y := -3.5; y < 3; y += 2 {
			side := float64(2*random.IntN(2) - 1)
			r := addNavigator(t, w, "turtlebot3_waffle", geom.Pose{X: side * (2 + random.Float64()), Y: y, Theta: 6 * random.Float64()})
			send(t, w, r, geom.Pose{X: -side * 4, Y: y}, Tolerance{})
		}
		arrive(t, w, 600)
		w.Close()
	}
}

func TestANavigatorKeepsToLanesAndTheirLimits(t *testing.T) {
	// A ring runs anticlockwise, with a spur that leads only out of it.
	graph := lanes.Graph{
		Nodes: []lanes.Node{{Name: "a", X: -3, Y: -3}, {Name: "b", X: 3, Y: -3}, {Name: "c", X: 3, Y: 3}, {Name: "d", X: -3, Y: 3}, {Name: "spur"}},
		Edges: []lanes.Edge{{From: 0, To: 1}, {From: 1, To: 2, Speed: 0.3}, {From: 2, To: 3}, {From: 3, To: 0}, {From: 3, To: 4}},
	}
	w := newWorld(t, roomOf(t, 5), Setup{Lanes: graph})
	r := addNavigator(t, w, "", geom.Pose{X: -2, Y: -3})
	send(t, w, r, geom.Pose{X: -3, Y: -2}, Tolerance{})
	if run(w, 1); len(r.Path()) != 4 {
		t.Errorf("its path is %v", r.Path())
	}
	var astray, fastest float64
	arrive(t, w, 60, func() {
		astray = max(astray, math.Abs(max(math.Abs(r.Pose.X), math.Abs(r.Pose.Y))-3))
		if r.Pose.X > 2.9 && math.Abs(r.Pose.Y) < 2.9 {
			fastest = max(fastest, r.Wheels.Linear)
		}
	})
	if astray > 0.15 || fastest < 0.29 || fastest > 0.3 {
		t.Errorf("it strayed by %.2f m, and drove at %.3f m/s in the slow lane", astray, fastest)
	}
	send(t, w, r, geom.Pose{}, Tolerance{})
	arrive(t, w, 70)
	send(t, w, r, geom.Pose{X: 3, Y: 3}, Tolerance{})
	if run(w, 2); r.Status().Waits.Kind != pilot.ForWay {
		t.Errorf("at the end of a one-way spur it has %+v", r.Status())
	}
}

func TestNavigatorsChargeInTurnAndGoOn(t *testing.T) {
	spec, err := sensor.NewSpec(model.BatteryKind)
	must(t, err)
	battery, err := sensor.Describe(spec)
	must(t, err)
	battery.Kind = model.BatteryKind
	powered := variant("powered", func(m *model.Model) { m.Sensors = []model.Sensor{battery} })
	dock := DefaultDock()
	dock.Name, dock.Pose, dock.Power = "dock", geom.Pose{X: 2.7, Theta: math.Pi}, 30_000
	w := newWorld(t, roomOf(t, 3), Setup{Models: []*model.Model{powered}, Docks: []Dock{dock}, Patrol: true})
	for i := range 2 {
		r := addNavigator(t, w, "", geom.Pose{X: -2, Y: float64(i)})
		must(t, w.Apply(Input{SetCharge: &SetCharge{r.ID, 0.15}}))
	}
	run(w, 80)
	for _, r := range w.robots {
		if r.Charge() < 0.85 || w.DockOf(r) != nil || r.GoalsReached == 0 || r.Collisions > 0 {
			t.Errorf("%s is at %v with a charge of %.2f, after %d goals and %d collisions", r.Name, r.Pose, r.Charge(), r.GoalsReached, r.Collisions)
		}
	}
}

func patrollingFleet(t *testing.T, s *site.Site, threads, robots int) *World {
	w, err := New(s, Setup{Seed: 3, Models: fleetModels(), Patrol: true, Crowd: 5}, threads)
	must(t, err)
	t.Cleanup(w.Close)
	for i := range robots {
		_, err := w.AddRobot(AddRobot{Name: fmt.Sprint(i), Model: []string{"omni", "car", "default"}[min(i%max(robots/10, 5), 2)], Pilot: pilot.NavigatorName})
		must(t, err)
	}
	return w
}

func TestAMixedFleetKeepsMovingAmongPeople(t *testing.T) {
	w := patrollingFleet(t, site.New(roomOf(t, 8, block(-5, -4, 0, 5, -2, 2), block(-5, 0, 0, 5, 2, 2))), 1, 15)
	run(w, 90)
	restored := twin(t, w)
	run(w, 30)
	if run(restored, 30); restored.Hash() != w.Hash() {
		t.Error("a snapshot from amid the traffic goes on differently")
	}
	for _, r := range w.robots {
		if r.Collisions > 0 || r.GoalsReached < 2 {
			t.Errorf("%s, a %s, has %d goals and %d collisions (%s)", r.Name, r.ModelName, r.GoalsReached, r.Collisions, r.Obstacle())
		}
	}
}

func TestAFleetRunsTheSameOnThreadsAndFromASnapshot(t *testing.T) {
	s := site.New(roomOf(t, 12))
	one, many := patrollingFleet(t, s, 1, 260), patrollingFleet(t, s, 4, 260)
	run(one, 1)
	restored := twin(t, one)
	run(one, 0.7)
	run(restored, 0.7)
	if run(many, 1.7); many.Hash() != one.Hash() || restored.Hash() != one.Hash() {
		t.Errorf("the hash is %x, on threads %x, and from a snapshot %x", one.Hash(), many.Hash(), restored.Hash())
	}
}
