// Package python_test checks the Python package as users get it: installed, and away from the checkout.
package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// findPython prefers the one that .ci/install fetches.
func findPython(t *testing.T) string {
	t.Helper()
	for _, python := range []string{filepath.Join(os.Getenv("PADDOCK_TOOLS"), "bin", "python"), "python3"} {
		if exec.Command(python, "-c", "import google.protobuf, gymnasium, mypy, pytest, setuptools, pip, websocket").Run() == nil {
			return python
		}
	}
	testenv.Missing(t, "needs Python with gymnasium, mypy, protobuf, pytest and websocket-client: run .ci/install and source .ci/env")
	return ""
}

func TestTheManualShowsTheExampleAsItIs(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if _, code, found := strings.Cut(read("examples/drive.py"), "\nimport paddock\n"); !found || !strings.Contains(read("docs/python.md"), code) {
		t.Error("docs/python.md differs from examples/drive.py")
	}
}

func TestTheInstalledPackage(t *testing.T) {
	python, git, simcore := findPython(t), testenv.Program(t, "git", "git"), testenv.Binary(t, "simcore")
	testenv.Program(t, "openssl", "openssl")
	folder := t.TempDir()
	run := func(t *testing.T, program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = folder
		cmd.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(folder, "installed"), "SIMCORE=", "SIM_TOKEN=",
			"PATH="+filepath.Dir(simcore)+string(filepath.ListSeparator)+os.Getenv("PATH"))
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, output)
		}
		return string(output)
	}
	for _, name := range []string{"python", "examples"} {
		if err := os.CopyFS(filepath.Join(folder, "clone", name), os.DirFS(filepath.Join(testenv.Root(), name))); err != nil {
			t.Fatal(err)
		}
	}

	// The wheel is built from a git URL, so that one build tries both ways to install.
	run(t, git, "init", "-q", "clone")
	run(t, git, "-C", "clone", "add", ".")
	run(t, git, "-C", "clone", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add the package")
	run(t, python, "-m", "pip", "wheel", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "git+file://"+filepath.ToSlash(folder)+"/clone#subdirectory=python")
	version := strings.TrimSpace(strings.TrimPrefix(run(t, simcore, "--version"), "simcore version "))
	run(t, python, "-m", "pip", "install", "--no-index", "--no-deps", "--target=installed", "paddock-"+version+"-py3-none-any.whl")

	t.Run("lint", func(t *testing.T) {
		t.Parallel()
		run(t, testenv.Program(t, "ruff", "ruff"), "check", "--config=clone/python/pyproject.toml", "installed/paddock")
	})
	t.Run("types", func(t *testing.T) {
		t.Parallel()
		const config = "--config-file=clone/python/pyproject.toml"
		run(t, python, "-m", "mypy", config, "--cache-dir=package-cache", "installed/paddock", "clone/examples/drive.py", "clone/examples/train.py", "clone/python/benchmarks")
	})
	t.Run("tests", func(t *testing.T) {
		t.Parallel()
		t.Log(run(t, python, "-m", "pytest", "-q", "clone/python/tests"))
	})
	t.Run("examples", func(t *testing.T) {
		t.Parallel()
		if output := run(t, python, "clone/examples/drive.py"); output != "ada stopped at x = 26.0\n" { // the wall is at 27
			t.Errorf("drive.py says %q", output)
		}
		if output := run(t, python, "clone/examples/train.py", "--steps=4e4", "--episodes=10", "--no-watch"); !strings.Contains(output, "of goals reached") {
			t.Errorf("train.py says %q", output)
		}
	})
}
