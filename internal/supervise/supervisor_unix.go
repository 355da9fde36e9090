//go:build unix

package supervise

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// supervisorName is a supervisor's first argument. Linux shows 15 bytes of a name.
	supervisorName = "paddock-reaper"
	// termGrace is the time from SIGTERM to SIGKILL.
	termGrace = 3 * time.Second
	// killLimit is how long to retry SIGKILL before giving up on a process that we may not kill, such
	// as one that sudo started.
	killLimit  = 2 * time.Second
	pollPeriod = 10 * time.Millisecond
)

// startReport is a supervisor's first message. An Exit follows, unless there is an Error.
type startReport struct {
	PID   int
	Error string
}

// A supervisor takes over here and not in main, so that it works in every program that
// imports this package, tests included. Its arguments are those of spawnSupervisor.
func init() {
	if len(os.Args) < 4 || os.Args[0] != supervisorName {
		return
	}
	const lifelineFD, reportsFD = 3, 4
	unix.CloseOnExec(lifelineFD)
	unix.CloseOnExec(reportsFD)
	becomeReaper()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
	if !signal.Ignored(unix.SIGHUP) { // the command inherits what nohup has set
		signal.Notify(signals, unix.SIGHUP)
	}
	cmd := &exec.Cmd{Path: os.Args[2], Args: os.Args[3:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	supervise(cmd, os.Args[1] == "true", os.NewFile(lifelineFD, "lifeline"), os.NewFile(reportsFD, "reports"), signals)
	syscall.Exit(0) // with none of the exit hooks of the program that was taken over
}

// supervise runs cmd and passes signals on to it, until the lifeline closes. Then it ends
// everything below this process.
func supervise(cmd *exec.Cmd, terminal bool, lifeline io.Reader, reports io.Writer, signals <-chan os.Signal) {
	report := func(message any) { _ = json.NewEncoder(reports).Encode(message) } // the caller may be dead
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Foreground: terminal, Ctty: unix.Stdin}
	if err := cmd.Start(); err != nil {
		report(startReport{Error: explainStart(cmd.Path, err).Error()})
		return
	}
	pid := cmd.Process.Pid
	report(startReport{PID: pid})
	childless, released := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(childless)
		reap(pid, func(exit Exit) { report(exit) })
	}()
	go func() {
		defer close(released)
		_, _ = io.Copy(io.Discard, lifeline) // an error means the same as EOF
	}()
	for {
		select {
		case received := <-signals:
			_ = cmd.Process.Signal(received) // it may have ended
		case <-released:
			endAll(pid)
			select {
			case <-childless: // so the command's Exit has been reported
			case <-time.After(killLimit):
			}
			return
		}
	}
}

// reap collects children until there are none, and tells how the one with that id ended.
func reap(pid int, ended func(Exit)) {
	for {
		var status unix.WaitStatus
		changed, err := unix.Wait4(-1, &status, unix.WUNTRACED, nil)
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return
		case changed != pid:
		case status.Exited():
			ended(Exit{Code: status.ExitStatus()})
		case status.Signaled():
			ended(Exit{Signal: status.Signal()})
		case status.StopSignal() == unix.SIGTSTP:
			_ = unix.Kill(-pid, unix.SIGCONT) // undo Ctrl-Z, since no shell would get the terminal back
		}
	}
}

// endAll sends SIGTERM to every descendant, and SIGKILL after termGrace. It repeats SIGKILL, since a
// process may start another just before it dies.
func endAll(group int) {
	began := time.Now()
	for left := signalAll(group, unix.SIGTERM); left && time.Since(began) < termGrace+killLimit; {
		time.Sleep(pollPeriod)
		if time.Since(began) < termGrace {
			left = anyLeft(group)
		} else {
			left = signalAll(group, unix.SIGKILL)
		}
	}
}
