// Package install tests what a new user does first: running the programs from an archive, in a shell,
// on a terminal, and with a simcore that is unreachable.
package install

import (
	"os"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// isolate frees the default ports, and clears the user's settings. The test goes on only if it returns true.
func isolate(t *testing.T) bool {
	t.Helper()
	t.Parallel()
	if !testenv.InNamespace(t) {
		return false
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		switch prefix, _, _ := strings.Cut(name, "_"); prefix {
		case "SIM", "ROS", "RMW", "ROBOT", "BRIDGE":
			must(t, os.Unsetenv(name))
		}
	}
	return true
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
