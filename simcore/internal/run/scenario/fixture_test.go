package scenario

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const fixture = "testdata/scenario-v1.yaml"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// loadStored loads a fixture from a copy that has the world files' fixtures where it looks for them.
func loadStored(t testing.TB, path string) *Scenario {
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "scenario", "testdata"), os.DirFS("testdata")))
	must(t, os.CopyFS(filepath.Join(folder, "worldfile", "testdata"), os.DirFS("../../format/worldfile/testdata")))
	s, err := Load(filepath.Join(folder, "scenario", path), resource.Options{})
	must(t, err)
	return s
}

func TestTheVersion1ScenariosAlwaysMeanTheSame(t *testing.T) {
	facing := world.Tolerance{Heading: world.DefaultHeadingTolerance}
	for path, want := range map[string]*Scenario{
		fixture: {Name: "every key", Duration: 8, WarmUp: 0.5, Lockstep: true, Speed: "max", Robots: []*Robot{{
			Name: "ada", Command: ShellCommand("simcore navigate"),
			Goals:  []Goal{{"(-4, 0.25)", geom.Pose{X: -4, Y: 0.25, Theta: 0.5}, facing, 2}, {"shelf", geom.Pose{X: 3, Y: 3, Theta: math.Pi / 2}, facing, 4}},
			Expect: Expectations{KnownFloor: true, NoCollision: true, MinClearance: 3, NeverEnter: []string{"pit", "yard"}},
		}, {
			Name: "grace", Command: Command{"simcore", "navigate"}, Goals: []Goal{{"dock", geom.Pose{X: -4}, world.Tolerance{}, 8}},
			Expect: Expectations{KnownFloor: true, MinClearance: 3, NeverEnter: []string{"pit"}},
		}}},
		"testdata/tolerances-v1.yaml": {Name: "tolerances-v1", Duration: 5, Speed: "1", Robots: []*Robot{{
			Name: "ada", Expect: Expectations{KnownFloor: true, NoCollision: true},
			Goals: []Goal{{"(1, 2)", geom.Pose{X: 1, Y: 2, Theta: math.Pi / 2}, world.Tolerance{Distance: 0.01, Heading: math.Pi / 90}, 5}},
		}, {Name: "grace", Idle: true, Expect: Expectations{KnownFloor: true, NoCollision: true}}}},
		"testdata/levels-v1.yaml": {Name: "levels-v1", Duration: 10, Speed: "1", Robots: []*Robot{{
			Name: "ada", Expect: Expectations{NoCollision: true}, Goals: []Goal{{"(1, 2) on level -1", geom.Pose{X: 1, Y: 2, Level: -1}, world.Tolerance{}, 10}},
		}}},
		"testdata/traffic-v1.yaml": {
			Name: "traffic-v1", Duration: 60, Speed: "1", Broker: ShellCommand("mosquitto -p $MQTT_PORT"), Manager: Command{"node", "manager.js"},
			Traffic: TrafficExpectations{TasksPerHour: new(120.0), MaxStandstill: new(20.0), MaxErrors: 2},
		},
		"testdata/navigator-v1.yaml": {
			Name: "navigator-v1", Duration: 10, Speed: "1", Robots: []*Robot{{Name: "ada", Fleet: true, Expect: Expectations{KnownFloor: true, NoCollision: true}}},
		},
		"testdata/least-v1.yaml": {Name: "least-v1", Duration: 1, Speed: "1", Robots: []*Robot{{Name: "ada", Expect: Expectations{KnownFloor: true, NoCollision: true}}}},
	} {
		s := loadStored(t, path)
		if diff := cmp.Diff(want, s, cmpopts.IgnoreUnexported(Scenario{}, Robot{}), cmpopts.IgnoreFields(Scenario{}, "Folder", "World", "Events")); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
		if s.World.Levels == nil && !strings.HasSuffix(s.World.Map, "hall-v1.obj") {
			t.Errorf("%s has the map %q", path, s.World.Map)
		}
	}
}

// start makes a scenario's judge, with controllers that are connected and do nothing.
func start(s *Scenario, w *world.World) (*judge, error) {
	j, err := newJudge(s, w)
	if err == nil {
		err = errors.Join(s.World.Fleet.AddTo(context.Background(), w), j.watchFleet())
	}
	for _, r := range w.Robots() {
		_ = w.Apply(world.Input{Park: &world.Park{Robot: r.ID}}) // which any robot takes
	}
	return j, err
}

func openFixture(t testing.TB) (*Scenario, *scene.Map) {
	s := loadStored(t, fixture)
	floor, err := mapload.Load(s.World.Map, s.World.MapOptions)
	must(t, err)
	return s, floor
}

func TestTheVersion1ScenarioAlwaysRuns(t *testing.T) {
	s, floor := openFixture(t)
	w, err := s.World.NewWorld(site.New(floor), 1)
	must(t, err)
	defer w.Close()
	j, err := start(s, w)
	must(t, err)
	ada, grace := w.RobotNamed("ada"), w.RobotNamed("grace")
	if ada.ModelName != "turtlebot4" || grace.ModelName != "default" || grace.Pose != (geom.Pose{Y: -2, Theta: math.Pi}) {
		t.Errorf("ada is a %s, and grace a %s at %v", ada.ModelName, grace.ModelName, grace.Pose)
	}

	var story []string
	told := map[string]string{}
	for over := false; !over; {
		w.Step()
		over = j.step(w)
		block := "none"
		if thing := w.Thing("block_5"); thing != nil {
			block = fmt.Sprint(thing.Now.Position(), thing.Now.Theta, thing.Body.Polygon[0], thing.Body.Height)
		}
		for _, fact := range [][2]any{
			{"lidar off", ada.Faults.LidarOff}, {"delay", grace.Faults.Delay}, {"slip", grace.Faults.Slip},
			{"ada", ada.Pose.Position()}, {"block", block}, {"gate open", w.Thing("gate").ToldOpen()},
		} {
			name, value := fmt.Sprint(fact[0]), fmt.Sprint(fact[1])
			if before, known := told[name]; known && before != value {
				story = append(story, fmt.Sprintf("%g s: %s %s", w.Seconds()-0.5, name, value))
			}
			told[name] = value
		}
	}
	for _, check := range j.checks() {
		story = append(story, fmt.Sprint(verdict(check.Passed), " ", check.Robot, ", ", check.Name))
	}
	want := []string{
		"1 s: lidar off true", "1.5 s: delay 0.3", "2 s: lidar off false", "2 s: slip 0.2", "2.5 s: ada {3 3}",
		"3 s: block {0 2} 0.1 {0.5 0.25} 1", "4 s: slip 0", "5 s: block none",
		"5.5 s: gate open true", "6 s: gate open false", "7 s: gate open true",
		"pass , open at 5.5 s", // which the next event cuts short
		// Nobody drives, so ada starts at one goal and is carried to the other in vain.
		"FAIL ada, controller", "FAIL ada, goal 1: (-4, 0.25) by 2 s", "FAIL ada, goal 2: shelf by 4 s", "pass ada, no collision",
		"FAIL ada, clearance of 3 m", "pass ada, never in pit", "FAIL ada, never in yard",
		"FAIL grace, controller",
		"FAIL grace, goal 1: dock by 8 s", "FAIL grace, clearance of 3 m", "pass grace, never in pit",
	}
	if diff := cmp.Diff(want, story); diff != "" || w.Seconds() != 8.5 {
		t.Errorf("it ends at %g s:\n%s", w.Seconds(), diff)
	}
}

func TestAGoalIsRepeatedEveryEightSecondsToARobotThatStands(t *testing.T) {
	s, floor := openFixture(t)
	s.Duration, s.WarmUp, s.Robots[1].Goals[0].By = 20, 0, 20
	w, err := s.World.NewWorld(site.New(floor), 1)
	must(t, err)
	defer w.Close()
	j, err := start(s, w)
	must(t, err)
	var steps []int64
	w.Subscribe(func(e world.Event) {
		if e.Kind == world.GoalGiven && e.Robot.Name == "grace" {
			steps = append(steps, w.Steps())
		}
	})
	for w.Step(); !j.step(w); {
		w.Step()
	}
	if diff := cmp.Diff([]int64{1, 801, 1601}, steps); diff != "" {
		t.Error(diff)
	}
}

func TestTheVersion1KeysOfSensorsAndBatteries(t *testing.T) {
	s := loadStored(t, "testdata/sensors-v1.yaml")
	if diff := cmp.Diff(Expectations{NoCollision: true, KnownFloor: true, MinCharge: new(0.2), Charge: 0.9, Docked: "home"}, s.Robots[0].Expect); diff != "" {
		t.Error(diff)
	}
	var events []string
	for _, e := range s.Events {
		events = append(events, fmt.Sprint(e.Label, " ", e.For, e.sensor, e.level))
	}
	slices.Sort(events)
	if got, want := strings.Join(events, "; "), "charge at 0.5 s 0 { false 0 0} 0.25; degrade at 2 s 2 {scan false 0.5 0.1} 0; fail at 1 s 2 {camera true 0 0} 0"; got != want {
		t.Errorf("the events are %s", got)
	}
}
