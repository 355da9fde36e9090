//go:build unix

package supervise

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

type system struct {
	pid      int      // the command's process id, which is also its group's id
	lifeline *os.File // the supervisor ends everything once this is closed
	await    func()   // returns once the supervisor has ended
	terminal bool     // the command is the terminal's foreground process group
}

// Start runs cmd in a process group of its own. It uses cmd's Path, Args, Dir and Env, and its
// standard streams, which must be files or nil. An error says why the program cannot run, and
// what to do about it. Otherwise the caller must call Close.
func Start(cmd *exec.Cmd) (*Process, error) { return start(cmd, false, spawnSupervisor) }

// StartInForeground is Start for a program's one child, on the program's own standard streams. It
// gets the terminal if we hold that, so that Ctrl-C reaches it once and not twice. Nothing else may
// start a process meanwhile.
func StartInForeground(cmd *exec.Cmd) (*Process, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	terminal := err == nil && foreground == ownGroup()
	launch := spawnSupervisor
	if os.Getpid() == 1 {
		launch = superviseHere
	}
	p, err := start(cmd, terminal, launch)
	signal.Ignore(unix.SIGTTOU) // we are now in the background, and must still be able to log and take the terminal back
	if err != nil && terminal {
		takeTerminal()
	}
	return p, err
}

func ownGroup() int {
	group, _ := unix.Getpgid(0) // it cannot fail for this process
	return group
}

func takeTerminal() {
	_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, ownGroup()) // the terminal may be gone
}

// launcher starts a supervisor, and takes over its ends of the two pipes.
type launcher func(cmd *exec.Cmd, terminal bool, lifeline, reports *os.File) (await func(), err error)

func start(cmd *exec.Cmd, terminal bool, launch launcher) (*Process, error) {
	if cmd.Err != nil {
		return nil, explainStart(cmd.Path, cmd.Err)
	}
	theirLifeline, lifeline, errLifeline := os.Pipe()
	reports, theirReports, errReports := os.Pipe()
	var await func()
	err := errors.Join(errLifeline, errReports)
	if err == nil {
		await, err = launch(cmd, terminal, theirLifeline, theirReports)
	}
	if err != nil {
		closeAll(theirLifeline, lifeline, reports, theirReports)
		return nil, fmt.Errorf("starting a supervisor for %q: %w", cmd.Args[0], err)
	}
	decoder := json.NewDecoder(reports)
	var started startReport
	if decoder.Decode(&started) != nil {
		started.Error = fmt.Sprintf("the supervisor of %q ended before it", cmd.Args[0])
	}
	if started.Error != "" {
		closeAll(lifeline, reports)
		await()
		return nil, errors.New(started.Error)
	}
	p := &Process{ended: make(chan struct{}), system: system{started.PID, lifeline, await, terminal}}
	go func() {
		defer close(p.ended)
		defer reports.Close()
		if decoder.Decode(&p.exit) != nil { // someone has killed the supervisor
			p.exit = Exit{Signal: unix.SIGKILL}
			_ = unix.Kill(-p.pid, unix.SIGKILL) // the group may be gone
		}
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // these are pipes with nothing left to write, or nil
	}
}

// spawnSupervisor starts the supervisor in a process group of its own, so that it survives a signal to
// our group.
func spawnSupervisor(cmd *exec.Cmd, terminal bool, lifeline, reports *os.File) (await func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	supervisor := &exec.Cmd{
		Path: self, Args: slices.Concat([]string{supervisorName, strconv.FormatBool(terminal), cmd.Path}, cmd.Args),
		Dir: cmd.Dir, Env: cmd.Env, Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,
		ExtraFiles: []*os.File{lifeline, reports}, SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := supervisor.Start(); err != nil {
		return nil, err
	}
	closeAll(lifeline, reports)
	return func() { _ = supervisor.Wait() }, nil // it has no status of its own
}

// superviseHere supervises from a goroutine, for a container's first process. That needs no second
// process, since it inherits every orphan and its exit kills them all.
func superviseHere(cmd *exec.Cmd, terminal bool, lifeline, reports *os.File) (await func(), err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer closeAll(lifeline, reports)
		supervise(cmd, terminal, lifeline, reports, nil)
	}()
	return func() { <-done }, nil
}

// Signal sends a signal to the command alone, unless that has ended.
func (p *Process) Signal(signal os.Signal) { p.kill(p.pid, signal.(syscall.Signal)) }

// Interrupt sends SIGINT to the command's group, as Ctrl-C would, unless the command has ended.
func (p *Process) Interrupt() { p.kill(-p.pid, unix.SIGINT) }

func (p *Process) kill(id int, signal syscall.Signal) {
	if _, ended := p.Exit(); !ended {
		_ = unix.Kill(id, signal) // it may just have ended
	}
}

// Close sends SIGTERM to the command and all that it started, and SIGKILL to whatever is left
// three seconds later. It returns once they are gone. Call it once.
func (p *Process) Close() {
	closeAll(p.lifeline)
	p.await()
	<-p.ended
	if p.terminal {
		takeTerminal()
	}
}

// WatchTerminal calls onSignal each time that a key, such as Ctrl-C, signals a command that has the
// terminal. Only the command's group hears that, so a shell waits there to be ended by it.
// It returns when the command has ended.
func (p *Process) WatchTerminal(onSignal func()) {
	for p.terminal {
		witness := exec.Command("/bin/sh", "-c", "read -r line")
		witness.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.pid}
		input, err := witness.StdinPipe()
		if err != nil || witness.Start() != nil {
			return
		}
		gone := make(chan struct{})
		go func() {
			_ = witness.Wait() // a container's first process may have reaped it as an orphan
			close(gone)
		}()
		select {
		case <-gone:
			onSignal()
		case <-p.ended:
			_ = input.Close() // which ends it
			return
		}
	}
}
