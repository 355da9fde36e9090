package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"
)

// Timeout is how long a test waits for something that should happen at once. It is
// generous because test machines are busy; speed belongs in benchmarks.
const Timeout = 60 * time.Second

// Process is a program that a test started. It is stopped when the test ends.
type Process struct {
	Cmd *exec.Cmd

	t    testing.TB
	done chan struct{}
	mu   sync.Mutex
	log  bytes.Buffer
}

// Start runs cmd and collects the output streams that the caller has not taken.
// The output is shown if the test fails.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, t: t, done: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = p
	}
	if cmd.Stderr == nil {
		cmd.Stderr = p
	}
	cmd.WaitDelay = time.Second // grandchildren may hold the pipes open
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // the status is in cmd.ProcessState
		close(p.done)
	}()
	t.Cleanup(func() {
		p.Stop(os.Interrupt)
		if t.Failed() {
			output := p.Output()
			t.Logf("output of %s:\n%s", cmd, output[max(0, len(output)-8000):])
		}
	})
	return p
}

// Write adds to the collected output.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(data)
}

// Output returns what the program has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Await waits until the output matches pattern, and returns the match and its groups.
func (p *Process) Await(pattern string) []string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	Eventually(p.t, "output that matches "+pattern, func() bool {
		ended := p.Ended()
		match = expression.FindStringSubmatch(p.Output())
		if match == nil && ended {
			p.t.Fatalf("%s ended without printing %s", p.Cmd, pattern)
		}
		return match != nil
	})
	return match
}

// Ended reports whether the program has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait waits for the program to exit by itself, and returns its exit status.
func (p *Process) Wait() int {
	p.t.Helper()
	Eventually(p.t, p.Cmd.String()+" to exit", p.Ended)
	return p.Cmd.ProcessState.ExitCode()
}

// Stop sends the signal, kills the program if it lingers, and returns its exit status.
func (p *Process) Stop(signal os.Signal) int {
	if p.Cmd.Process.Signal(signal) != nil {
		_ = p.Cmd.Process.Kill() // it has ended, or this system lacks the signal
	}
	select {
	case <-p.done:
	case <-time.After(15 * time.Second):
		_ = p.Cmd.Process.Kill()
		<-p.done
	}
	return p.Cmd.ProcessState.ExitCode()
}

// Eventually polls until condition holds, and fails the test after Timeout.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", Timeout, what)
		}
	}
}
