//go:build linux

package ros2

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
)

// The goals lie in the main aisle and among the racks. They keep off the central crossing, where the crowd hides the map from AMCL.
func TestNav2ReachesItsGoalsAmongAFleet(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		world := filepath.Join(t.TempDir(), "world.yaml")
		must(t, os.WriteFile(world, []byte("version: 1\nfleet: 200\npatrol: true\n"), 0o600))
		core := testenv.StartCore(t, "--port", "9001", "--speed", "auto", "--world", world)
		robot := startNavigator(t, core, "1", "nav2.launch.py", pose{-25.5, -1, 0})
		// The patrol gives it goals too, so only the core can tell which one it has reached.
		for _, goal := range []pose{{-18, -0.5, 0}, {-10, 0, 0}, {-15.5, 4.8, 3.14}, {-22, 4.8, 3.14}} {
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
