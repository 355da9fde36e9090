package scenario

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

func TestVerdictsOnAFleet(t *testing.T) {
	const fleet = "world: {fleet: 2, spawns: {a: {x: 0, y: 0}, b: {x: 0, y: -1.5}}, zones: {bay: {min: [2, -1], max: [4, 1]}}}\n"
	at := func(step int64, input world.Input) driver {
		return func(w *world.World, _ *world.Robot) {
			if w.Steps() == step {
				must(t, w.Apply(input))
			}
		}
	}
	send := at(0, world.Input{SetGoal: &world.SetGoal{Robot: 1, Pose: &geom.Pose{X: 3}}})
	both := func(a, b driver) driver { return func(w *world.World, r *world.Robot) { a(w, r); b(w, r) } }
	jam := at(100, world.Input{SetFaults: &world.SetFaults{Robot: 1, Faults: world.Faults{Slip: 1}}})
	for name, c := range map[string]struct {
		text  string
		drive driver
		want  []string
	}{
		"enough done":         {fleet + "expect: {tasks_per_hour: 180, max_standstill: 5}", send, []string{"pass 180 tasks an hour: 180.0, from 1 in 20.0 s", "pass no standstill", "pass no collision"}},
		"too little done":     {fleet + "expect: {tasks_per_hour: 181}", send, []string{"FAIL 181 tasks an hour"}},
		"done in the warm-up": {fleet + "warm_up: 10\nexpect: {tasks_per_hour: 1}", send, []string{"FAIL 1 tasks an hour: 0.0, from 0 in 20.0 s"}},
		"stuck":               {fleet + "expect: {max_standstill: 15}", both(send, jam), []string{`FAIL no standstill over 15 s: fleet_1: 19\.\d s from 0\.\d s, at \(0\.\d, 0\.0\) near "a".*; not over`}},
		"stuck for good":      {fleet, both(send, jam), []string{"FAIL gets on: no task was done"}},
		"meant to stand":      {fleet + "expect: {max_standstill: 19.9}", both(send, jam), []string{"pass no standstill"}},
		"an idle navigator":   {"robots: {r: {fleet: true}}", nil, []string{"FAIL has work"}},
		"no work":             {fleet + "expect: {max_standstill: 15}", nil, []string{"FAIL has work", "FAIL no standstill over 15 s: no robot ever had somewhere to go"}},
		"in a zone":           {fleet + "expect: {never_enter: [bay]}", send, []string{"FAIL never in bay: 1 of 2 robots fail, such as fleet_1: entered"}},
		"taken away": {fleet + "expect: {tasks_per_hour: 1}", both(send, at(1000, world.Input{RemoveRobot: &world.RemoveRobot{Robot: 2}})),
			[]string{"FAIL controller: its robot was removed", "FAIL 1 tasks an hour: .*the run ended early"}},
		"a quick goal is no throughput": {"robots: {r: {start: {x: 0, y: 0}, goals: [{x: 2, y: 0}]}}\nexpect: {tasks_per_hour: 200}", forward(0.5, 4), []string{"FAIL 200 tasks an hour: 180.0"}},
	} {
		t.Run(name, func(t *testing.T) {
			report, _ := play(t, c.text, c.drive)
			for _, want := range c.want {
				if !regexp.MustCompile(want).MatchString(report) || strings.Contains(report, "FAIL") != strings.HasPrefix(want, "FAIL") {
					t.Errorf("%q is not the verdict in\n%s", want, report)
				}
			}
		})
	}
}

func TestFaultsInWhatIsExpectedOfTraffic(t *testing.T) {
	for text, want := range map[string]string{
		"world: {fleet: 1}\nexpect: {max_standstill: 10}": "below the duration",
		"world: {fleet: 1}\nexpect: {tasks_per_hour: 0}":  "holds for any run",
		"world: {fleet: 1}\nexpect: {max_errors: -1}":     "give 0 or more",
		"robots: {r: {expect: {tasks_per_hour: 5}}}":      `unknown key "tasks_per_hour"`,
		"expect: {tasks_per_hour: 5}":                     "or give its world a fleet",
	} {
		if _, err := load(t, "version: 1\nduration: 10\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v", text, err)
		}
	}
}

func TestAScenarioMayNameWhatABuildingBrings(t *testing.T) {
	building, err := filepath.Abs("../../format/rmf/testdata/annex-v1.building.yaml")
	must(t, err)
	s, err := load(t, fmt.Sprintf(`version: 1
duration: 10
world: {map: %q}
robots: {r: {goals: [store], expect: {docked: charger}}}
events: [{at: 1, shut: hall_door}, {at: 2, call: goods, level: 1}]`, building))
	must(t, err)
	if goal := s.Robots[0].Goals[0]; goal.Pose.Level != 1 || len(s.World.Setup.Things) > 0 {
		t.Errorf("the goal is %v, and before its map is settled the world has %v", goal, s.World.Setup.Things)
	}
}
