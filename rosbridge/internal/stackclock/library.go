package stackclock

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// Library is the name of the file that is preloaded.
	Library = "libpaddock-clock.so"
	// probeStatus is how the library ends a process that has PADDOCK_CLOCK_PROBE, once it has found the clock.
	probeStatus = 86
)

// OpenFor returns a new clock that the program at that path can follow, or says why it cannot.
// It starts a process to find that out.
func OpenFor(program string) (*Clock, error) {
	library, err := findLibrary()
	if err != nil {
		return nil, err
	}
	if isStatic(program) {
		return nil, fmt.Errorf("%s is linked statically, and so loads no library", program)
	}
	c, err := Open(library)
	if err != nil {
		return nil, err
	}
	probe := exec.Command("/bin/sh", "-c", ":")
	probe.Env = slices.Concat(os.Environ(), c.Variables(), []string{"PADDOCK_CLOCK_PROBE=1"})
	output, err := probe.CombinedOutput()
	if probe.ProcessState == nil {
		return nil, fmt.Errorf("%s cannot be tried: %w", library, err)
	}
	if probe.ProcessState.ExitCode() != probeStatus {
		return nil, fmt.Errorf("%s does not load, or is of another release: %q", library, bytes.TrimSpace(output))
	}
	return c, nil
}

// Variables returns, as NAME=value, what a process needs to follow the clock. The library goes
// last among those preloaded, since a sanitizer insists on being first.
func (c *Clock) Variables() []string {
	return []string{
		"LD_PRELOAD=" + strings.TrimPrefix(os.Getenv("LD_PRELOAD")+":"+c.library, ":"),
		"PADDOCK_CLOCK=" + strconv.Itoa(c.id),
	}
}

// findLibrary looks beside this program, and in the lib folder beside its bin folder.
func findLibrary() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	folder := filepath.Dir(program)
	for _, path := range []string{filepath.Join(folder, Library), filepath.Join(folder, "..", "lib", Library)} {
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
			continue
		}
		if strings.ContainsAny(path, " :") {
			return "", fmt.Errorf("LD_PRELOAD cannot name %q: move it and rosbridge to a folder with no space or colon in its path", path)
		}
		return path, nil
	}
	return "", fmt.Errorf("%s is missing from %s: copy it there from the release's archive, or run make build", Library, folder)
}

// isStatic reports whether path is a program that names no loader. A script is not.
func isStatic(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
