package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// PeakMegabytes returns the most memory that a running process has had resident.
func PeakMegabytes(t testing.TB, pid int) float64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if err == nil {
		_, err = fmt.Sscan(rest, &kibibytes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}

// CPUTime sums the time that a process's threads have run, in user space and in the kernel.
func CPUTime(t testing.TB, pid int) (total time.Duration) {
	t.Helper()
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // the pattern is well formed
	for _, name := range threads {
		var nanoseconds int64
		if text, err := os.ReadFile(name); err == nil { // or else the thread has ended
			_, _ = fmt.Sscan(string(text), &nanoseconds)
		}
		total += time.Duration(nanoseconds)
	}
	if total == 0 {
		t.Fatalf("/proc has no times for process %d", pid)
	}
	return total
}
