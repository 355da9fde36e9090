package proctree

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// Gazebo runs below xvfb-run, a shell that only waits.
func TestCPUTimeCountsWhatTheProgramStarted(t *testing.T) {
	process, err := Start(exec.Command("sh", "-c", "echo started; (while :; do :; done) & wait"), filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer process.Close()
	testenv.Eventually(t, "the child's time is counted", func() bool {
		used, err := process.CPUTime()
		return err == nil && used >= 50*time.Millisecond
	})
	if log := process.Log(); log != "started" {
		t.Errorf("the log is %q", log)
	}
}
