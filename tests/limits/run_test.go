//go:build linux

// Package limits_test gives the real simcore files that are past its limits, and files
// of awkward shapes below them. docs/limits.md has the figures of its benchmarks.
package limits_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// folder holds one case's files. They are written as streams, since Linux counts
// this process's peak memory towards that of a program which it starts.
type folder struct {
	testing.TB
	path string
}

func newFolder(tb testing.TB) folder { return folder{tb, tb.TempDir()} }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// write makes a file, and returns its name. Errors of the writer show when it is flushed.
func (f folder) write(name string, content func(w io.Writer)) string {
	f.Helper()
	file, err := os.Create(filepath.Join(f.path, name))
	f.must(err)
	w := bufio.NewWriterSize(file, 1<<16)
	content(w)
	f.must(w.Flush())
	f.must(file.Close())
	return name
}

func (f folder) text(name string, parts ...string) string {
	f.Helper()
	return f.write(name, func(w io.Writer) { fmt.Fprint(w, strings.Join(parts, "")) })
}

// stretch pads a file with zeros, which take no room on the disk.
func (f folder) stretch(name string, size int64) string {
	f.Helper()
	f.must(os.Truncate(filepath.Join(f.path, name), size))
	return name
}

// numbered repeats a pattern n times, with each # standing for the count so far.
func numbered(n int, pattern string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// outcome is how one run of simcore ended.
type outcome struct {
	status    int
	logs      string
	wall      time.Duration
	megabytes float64 // resident, at the peak
}

func (f folder) simcore(args ...string) outcome {
	f.Helper()
	binary := testenv.Binary(f, "simcore")
	ctx, cancel := context.WithTimeout(f.Context(), testenv.Timeout)
	defer cancel()
	var logs strings.Builder
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Stderr = f.path, &logs
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		f.Fatal(err)
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return outcome{cmd.ProcessState.ExitCode(), logs.String(), time.Since(start), float64(usage.Maxrss) * 1024 / 1e6}
}

func (f folder) succeed(args ...string) outcome {
	f.Helper()
	result := f.simcore(args...)
	if result.status != 0 {
		f.Fatalf("%v ended with %d: %.2000s", args, result.status, result.logs)
	}
	return result
}
