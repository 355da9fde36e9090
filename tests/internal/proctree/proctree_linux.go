// Package proctree runs a program that is to be measured: it keeps the program's output, sums the
// CPU time of all that it starts, and leaves no process behind.
package proctree

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"paddock/internal/supervise"
)

// clockTick is the unit of the times in /proc, which Linux keeps the same whatever the kernel's own rate.
const clockTick = 10 * time.Millisecond

// Process is a running program. The caller must call Close.
type Process struct {
	*supervise.Process
	logFile string
}

// Start runs cmd with both of its output streams in logFile.
func Start(cmd *exec.Cmd, logFile string) (*Process, error) {
	log, err := os.Create(logFile)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	process, err := supervise.Start(cmd)
	if err != nil {
		return nil, err
	}
	return &Process{process, logFile}, nil
}

// Log returns what the program has printed so far.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.logFile) // It only explains other failures.
	return strings.TrimSpace(string(text))
}

// CPUTime returns the time that the program and all below it have run, in user space and in the
// kernel. Threads and children that have ended count too.
func (p *Process) CPUTime() (total time.Duration, err error) {
	if exit, ended := p.Exit(); ended {
		return 0, fmt.Errorf("it has ended with %v", exit)
	}
	for _, pid := range p.Tree() {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue // It has just ended, and its time passes to its parent.
		}
		// After the name, which may hold anything, these are utime, stime, cutime and cstime.
		for _, field := range bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])[11:15] {
			ticks, err := strconv.Atoi(string(field))
			if err != nil {
				return 0, fmt.Errorf("reading the times of process %d: %w", pid, err)
			}
			total += time.Duration(ticks) * clockTick
		}
	}
	return total, nil
}
