//go:build linux

package ros2

import (
	"os/exec"
	"testing"

	"paddock/internal/testenv"
)

// TestNav2PassesAShippedScenario runs the command of docs/testing.md, which says
// how often Nav2 copes with that scenario's faults.
func TestNav2PassesAShippedScenario(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		testenv.ClockLibrary(t)
		cmd := exec.CommandContext(t.Context(), testenv.Binary(t, "simcore"), "test", "--keep", t.TempDir(),
			"--command", "ros2 launch launch/nav2.launch.py", "--speed", "auto", "--warm-up", "20", "examples/scenarios/delivery.yaml")
		cmd.Dir = testenv.Root()
		table, err := cmd.CombinedOutput()
		t.Logf("\n%s", table)
		if err != nil {
			t.Error(err)
		}
	})
}
