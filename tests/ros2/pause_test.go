//go:build linux

package ros2

import (
	"cmp"
	"net/http"
	"os"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// The pause outlasts every lease and bond. PADDOCK_PAUSE, such as 5m, makes it longer still.
func TestAPauseInMidGoalAbortsNothing(t *testing.T) {
	pause, err := time.ParseDuration(cmp.Or(os.Getenv("PADDOCK_PAUSE"), "30s"))
	if err != nil {
		t.Fatal(err)
	}
	underEachRMW(t, needsNav2, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		core := startWarehouse(t, "--speed", "auto")
		robot := startNavigator(t, core, "1", "nav2.launch.py", tourStart)
		robot.send(tour[0])
		testenv.Eventually(t, "the robot to be under way", func() bool { return robot.truth().distance(tourStart) > 0.5 })
		core.Call(http.MethodPatch, "/api/v1/time", map[string]bool{"paused": true}, nil)
		time.Sleep(pause)
		core.Call(http.MethodPatch, "/api/v1/time", map[string]bool{"paused": false}, nil)
		robot.expectArrival()
		robot.expectCleanRun()
	})
}
