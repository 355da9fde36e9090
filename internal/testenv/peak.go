package testenv

import (
	"fmt"
	"os"
	"strings"
	"testing"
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
