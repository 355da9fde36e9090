package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// builtVariable lists the programs that whoever started this process has just built, with spaces between.
// Even finding that a program is current costs the go command more than many tests take.
const builtVariable = "PADDOCK_TEST_BUILT"

var (
	builds sync.Map // program name -> its one build in this process
	built  sync.Map // the names of those that have succeeded
)

// Binary builds a main package, such as "simcore", as users get it, static and with no race
// detector or debug information, and returns its path. Test packages share one copy under .cache, which
// the go command leaves alone while it is current.
func Binary(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(binFolder(), filepath.Base(name))
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	buildOnce(t, name, func() ([]byte, error) {
		cmd := exec.Command("go", "build", "-ldflags=-w", "-o", path, "./"+name)
		cmd.Dir = Root()
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		return cmd.CombinedOutput()
	})
	return path
}

// ClockLibrary builds the library that gives a stack the world's clock, where Binary's rosbridge
// finds it, and returns its path.
func ClockLibrary(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		Missing(t, "the clock library is for Linux")
	}
	Program(t, "cc", "gcc")
	const name = "libpaddock-clock.so"
	path := filepath.Join(binFolder(), name)
	buildOnce(t, name, func() ([]byte, error) {
		// Another package's test may be loading the old file, so the new one replaces it in one step.
		fresh := filepath.Join(binFolder(), "fresh")
		if err := os.MkdirAll(fresh, 0o755); err != nil {
			return nil, err
		}
		if output, err := exec.Command(filepath.Join(Root(), "rosbridge/internal/stackclock/preload/build.sh"), fresh).CombinedOutput(); err != nil {
			return output, err
		}
		return nil, os.Rename(filepath.Join(fresh, name), path)
	})
	return path
}

func binFolder() string { return filepath.Join(Root(), ".cache", "test-bin") }

// buildOnce calls build, which returns the compiler's output, unless this process or the one that started it has.
func buildOnce(t testing.TB, name string, build func() ([]byte, error)) {
	t.Helper()
	if slices.Contains(strings.Fields(os.Getenv(builtVariable)), name) {
		return
	}
	once, _ := builds.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) {
		unlock, err := lockBuilds(binFolder())
		if err != nil {
			return nil, err
		}
		defer unlock()
		DependOnSources()
		return build()
	}))
	if output, err := once.(func() ([]byte, error))(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, output)
	}
	built.Store(name, true)
}

// builtSetting returns builtVariable, as NAME=value, for a test process that this one starts.
func builtSetting() string {
	names := strings.Fields(os.Getenv(builtVariable))
	for name := range built.Range {
		names = append(names, name.(string))
	}
	return builtVariable + "=" + strings.Join(names, " ")
}

// DependOnSources makes the test's cached result depend on every source file. A test that builds a
// program needs this, because the go command tracks only the files that the test process itself has
// read.
func DependOnSources() {
	_ = filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != Root() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return filepath.SkipDir
		}
		return nil // reading a folder registers its files' sizes and times
	})
}
