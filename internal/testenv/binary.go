package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var built sync.Map // program name -> its one build in this process

// Binary builds a main package, such as "simcore", as users get it, static and with no race
// detector, and returns its path. Test packages share one copy under .cache, which
// the go command leaves alone while it is current.
func Binary(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), ".cache", "test-bin", filepath.Base(name))
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build, _ := built.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) {
		unlock, err := lockBuilds(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer unlock()
		DependOnSources()
		cmd := exec.Command("go", "build", "-o", path, "./"+name)
		cmd.Dir = Root()
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		return cmd.CombinedOutput()
	}))
	if output, err := build.(func() ([]byte, error))(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, output)
	}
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
	path := filepath.Join(Root(), ".cache", "test-bin", name)
	build, _ := built.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) {
		unlock, err := lockBuilds(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer unlock()
		DependOnSources()
		// Another package's test may be loading the old file, so the new one replaces it in one step.
		fresh := filepath.Join(filepath.Dir(path), "fresh")
		if err := os.MkdirAll(fresh, 0o755); err != nil {
			return nil, err
		}
		if output, err := exec.Command(filepath.Join(Root(), "rosbridge/internal/stackclock/preload/build.sh"), fresh).CombinedOutput(); err != nil {
			return output, err
		}
		return nil, os.Rename(filepath.Join(fresh, name), path)
	}))
	if output, err := build.(func() ([]byte, error))(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, output)
	}
	return path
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
