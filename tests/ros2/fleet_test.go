//go:build linux

package ros2

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"paddock/internal/testenv"
)

// The goals lie along the built-in warehouse's main aisle, up to the crossing where the fleet's traffic is thickest.
func TestNav2ReachesItsGoalsAmongAFleet(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		world := filepath.Join(t.TempDir(), "world.yaml")
		must(t, os.WriteFile(world, []byte("version: 1\nfleet: 200\npatrol: true\n"), 0o600))
		core := testenv.StartCore(t, "--port", "9001", "--speed", "auto", "--world", world)
		robot := startNavigator(t, core, "1", "nav2.launch.py", pose{-25.5, -1, 0}, "params_file:="+crowdParameters(t))
		// The patrol gives it goals too, so only the core can tell which one it has reached.
		for _, goal := range []pose{{-18, -0.5, 0}, {-10, 0, 0}, {-4, 0, 0}, {0, 4, 1.57}} {
			robot.send(goal)
			if !within(tripLimit, func() bool { return robot.truth().GoalsReached > robot.reached }) || robot.truth().distance(goal) > 0.7 {
				t.Fatalf("it did not reach %v, and is at %v", goal, robot.truth().pose)
			}
			t.Logf("it reached %v, after %d collisions", goal, robot.truth().Collisions)
		}
		var all []truth
		core.Call(http.MethodGet, "/api/v1/robots", nil, &all)
		goals := 0
		for _, r := range all {
			goals += r.GoalsReached
		}
		if t.Logf("%d robots reached %d goals", len(all), goals); goals < len(all) {
			t.Error("the fleet hardly moved")
		}
		robot.expectCleanRun()
	})
}

// crowdParameters returns Nav2's stock file with an AMCL that trusts odometry more. The stock one loses its place in a crowd.
func crowdParameters(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(testenv.ROS2Prefix(t, "nav2_bringup"), "share/nav2_bringup/params/nav2_params.yaml"))
	must(t, err)
	for key, value := range map[string]string{`alpha\d`: "0.005", "max_beams": "180", "laser_max_range": "11.5"} {
		text = regexp.MustCompile(`(?m)^( +`+key+`): .*$`).ReplaceAll(text, []byte("$1: "+value))
	}
	path := filepath.Join(t.TempDir(), "nav2.yaml")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}
