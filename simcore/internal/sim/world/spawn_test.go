package world

import (
	"errors"
	"math"
	"strings"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
)

func TestAutomaticSpawnsFillTheOpenFloorOnly(t *testing.T) {
	ground, crate := block(-30, -30, -0.1, 30, 30, 0), block(1, 1, 0, 4, 4, 1)
	w := newWorld(t, room(t, ground, crate), Setup{})
	var err error
	for err == nil {
		_, err = w.AddRobot(AddRobot{})
	}
	if !errors.Is(err, ErrBlocked) || !strings.Contains(err.Error(), "no room") || len(w.robots) < 150 {
		t.Fatalf("after %d robots: %v", len(w.robots), err)
	}
	for i, r := range w.robots {
		p := r.Pose
		if max(math.Abs(p.X), math.Abs(p.Y)) > 4.78 || max(math.Abs(p.X-2.5), math.Abs(p.Y-2.5)) < 1.5 {
			t.Errorf("%s spawned at %v", r.Name, p)
		}
		for _, other := range w.robots[:i] {
			if gap := other.Pose.Position().Sub(p.Position()).Len() - 0.44; gap < minGap || i < 10 && gap < 1 {
				t.Errorf("%s spawned %v m from %s", r.Name, gap, other.Name)
			}
		}
	}
}

func TestSpawnsInTheAWSWarehouseSeeItsInside(t *testing.T) {
	floor, err := mapload.Load(testenv.Shared(t, "maps/aws-warehouse.glb"), mapload.Options{})
	must(t, err)
	w := newWorld(t, floor, Setup{})
	for range 100 {
		r, err := w.AddRobot(AddRobot{})
		must(t, err)
		r.Listen = ListenToSensors
		farthest := float32(0)
		for _, distance := range nextScan(t, w, r) {
			farthest = max(farthest, distance)
		}
		// No crate is 4 m across.
		if farthest < 4 || math.Abs(r.Pose.X) > 6.7 || math.Abs(r.Pose.Y) > 10.2 {
			t.Errorf("%s at %v sees only %v m", r.Name, r.Pose, farthest)
		}
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func TestRefusalsGiveTheReason(t *testing.T) {
	w := newWorld(t, room(t, block(1, 1, 0, 3, 3, 1)), Setup{})
	addAt(t, w, "", 0, 0, 0)
	for want, request := range map[string]AddRobot{
		`overlap robot "robot_1"`: {Pose: &geom.Pose{X: 0.4}},
		"overlap a wall":          {Pose: &geom.Pose{X: 4.9}},
		"inside":                  {Pose: &geom.Pose{X: 2, Y: 2}},
		"beyond the floor":        {Pose: &geom.Pose{X: 20}},
		"must be finite":          {Pose: &geom.Pose{Theta: math.NaN()}},
		"is taken":                {Name: "robot_1"},
		"is no name":              {Name: "a\nb"},
		"choose from default":     {Model: "tank"},
		`zone named "dock"`:       {Spawn: "dock"},
	} {
		if _, err := w.AddRobot(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", request, err, want)
		}
	}
	r, err := w.AddRobot(AddRobot{Pose: &geom.Pose{X: 0.4, Theta: 1}, Nearby: true})
	must(t, err)
	if r.ID != 2 || r.Pose.Theta != 1 || r.Pose.Position().Sub(geom.Vec2{X: 0.4}).Len() > 0.4 {
		t.Errorf("robot %d settled at %v", r.ID, r.Pose)
	}
}

func TestSpawnPointsThenZones(t *testing.T) {
	corner := []geom.Vec2{{X: -4, Y: -4}, {X: -1, Y: -4}, {X: -4, Y: -1}}
	dock := geom.Pose{X: 3, Y: 3, Theta: 1}
	w := newWorld(t, room(t), Setup{Spawns: []Place{{Name: "dock", Pose: dock}}, Zones: []Zone{{Name: "corner", Polygon: corner, Spawn: true}}})
	for i := range 4 {
		r, err := w.AddRobot(AddRobot{})
		must(t, err)
		if i == 0 && r.Pose != dock || i > 0 && !geom.Inside(corner, r.Pose.Position()) {
			t.Errorf("robot %d spawned at %v", r.ID, r.Pose)
		}
	}
}

func TestIdentity(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	for _, test := range []struct {
		request AddRobot
		id      int32
		name    string
	}{
		{AddRobot{Name: "robot_2"}, 1, "robot_2"},
		{AddRobot{}, 3, "robot_3"},
		{AddRobot{Name: "late", PreferredID: 9}, 9, "late"},
		{AddRobot{Name: "early", PreferredID: 2}, 2, "early"},
		{AddRobot{Name: "twin", PreferredID: 9}, 10, "twin"},
	} {
		r, err := w.AddRobot(test.request)
		must(t, err)
		if r.ID != test.id || r.Name != test.name {
			t.Errorf("%+v became %d %q", test.request, r.ID, r.Name)
		}
	}
}

func TestReset(t *testing.T) {
	w := newWorld(t, room(t), Setup{Things: busyThings()[:1]})
	a := addAt(t, w, "", 0, 0, 0)
	hold(t, w, a, forward, 2)
	b := addAt(t, w, "", 0, 0, 0) // where a spawned
	must(t, w.Apply(Input{RemoveThing: &RemoveThing{Name: w.things[0].Name}}))
	odom := a.Odom
	must(t, w.Apply(Input{Reset: &Reset{}}))
	if a.Pose != a.Spawn || a.Odom != odom || w.Seconds() != 2 || len(w.things) != 1 || w.Clearance(b, 1) < minGap {
		t.Errorf("at %v s: a at %v with odometry %v, b at %v, %d things", w.Seconds(), a.Pose, a.Odom, b.Pose, len(w.things))
	}
	if run(w, 1); a.Pose != a.Spawn {
		t.Errorf("a drove on after the reset, to %v", a.Pose)
	}
	must(t, w.Apply(Input{Reset: &Reset{Time: true, Odometry: true}}))
	if w.Seconds() != 0 || w.Steps() != 300 || a.Odom != a.Spawn {
		t.Errorf("time %v, steps %d, odometry %v", w.Seconds(), w.Steps(), a.Odom)
	}
}

func TestPatrolFindsGoalsAmongPillars(t *testing.T) {
	floor, err := mapload.Load(testenv.Shared(t, "maps/occupancy/tb3_sandbox.yaml"), mapload.Options{})
	must(t, err)
	w := newWorld(t, floor, Setup{Patrol: true})
	for range 3 {
		_, err := w.AddRobot(AddRobot{})
		must(t, err)
	}
	run(w, 5)
	for _, r := range w.robots {
		if r.Goal == nil || w.CheckSpawn(r.Goal.Pose) != nil {
			t.Errorf("%s has the goal %v", r.Name, r.Goal)
		}
	}
}

func TestPatrolRepeatsThenMovesOn(t *testing.T) {
	w := newWorld(t, room(t), Setup{Patrol: true})
	var goals []geom.Pose
	r := addAt(t, w, "", 0, 0, 0)
	w.Subscribe(func(event Event) {
		if event.Kind == GoalGiven {
			goals = append(goals, r.Goal.Pose)
		}
	})
	run(w, 10)
	if len(goals) != 2 || goals[0] != goals[1] || goals[0].Position().Len() < minTrip {
		t.Fatalf("goals in 10 s for a robot that stands still: %v", goals)
	}
	before := goals[0].Apply(geom.Vec2{X: 0.6}) // a goal faces the open floor
	must(t, w.Apply(Input{Move: &Move{Robot: r.ID, Pose: geom.Pose{X: before.X, Y: before.Y, Theta: goals[0].Theta}}}))
	hold(t, w, r, geom.Twist{Linear: -0.3}, 1)
	run(w, 2)
	if r.GoalsReached != 1 || len(goals) != 3 || goals[2] == goals[0] {
		t.Errorf("%d reached, of %v", r.GoalsReached, goals)
	}
}
