// Package testenv finds what tests need from outside the module: public test files
// and peer programs. A test skips when one is missing, unless PADDOCK_STRICT is set,
// as it is in CI, where it fails instead.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Root returns the module's folder.
func Root() string { return root }

// root is found from the folder that the test starts in, which also works with -trimpath.
var root = func() string {
	start, _ := os.Getwd() // without one, no file can be found and the test says so
	for folder := start; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "internal", "testenv")); err == nil {
			return folder
		}
	}
	return start
}()

// Missing ends a test that lacks something which CI installs. The message says what
// to install. Tests of programs that have no package call t.Skip themselves.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	message := fmt.Sprintf(format, args...)
	if os.Getenv("PADDOCK_STRICT") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// Shared returns the path of a public test file, such as "maps/aws-warehouse.glb".
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(Root()), "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs %s: put the public test files in a folder named shared beside the checkout", name)
	}
	return path
}

// Program returns the path of a program on PATH. Install names its package.
func Program(t testing.TB, name, install string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs %s: install %s", name, install)
	}
	return path
}

// PythonModules ends the test unless Debian's Python has every one of these modules.
func PythonModules(t testing.TB, modules ...string) {
	t.Helper()
	for _, module := range modules {
		folder := "/usr/lib/python3/dist-packages/" + module
		compiled, _ := filepath.Glob(folder + ".*so") // the pattern is well formed
		if _, err := os.Stat(folder); err != nil && len(compiled) == 0 {
			Missing(t, "needs Python's %s: install python3-%s", module, strings.ReplaceAll(module, "_", "-"))
		}
	}
}

// ROS1Program returns the path of one of Debian's ROS 1 programs, such as rosmaster.
func ROS1Program(t testing.TB, name string) string {
	t.Helper()
	path := Program(t, name, "python3-"+name)
	PythonModules(t, "netifaces") // they import it, but their packages do not depend on it
	return path
}
