// Package child runs one program as a container's first process should: it passes signals
// on, reaps orphans, leaves nothing running, and reports the status as a shell would.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"paddock/internal/supervise"
)

// stopGrace is how long the program gets to end before it is killed.
const stopGrace = 10 * time.Second

// RunWithCompanion runs cmd and a companion function until either ends, and then ends the other. Once they
// have started, signals are only forwarded to cmd and do not stop the companion, because a stack may
// need the bridge's clock in order to shut down. OnCtrlC, if set, hears of what the terminal sends straight to cmd.
func RunWithCompanion(signalled context.Context, cmd *exec.Cmd, onCtrlC func(), companion func(context.Context) error) (status int, err error) {
	if err := signalled.Err(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(signalled))
	ended := make(chan error, 1)
	go func() {
		ended <- companion(ctx)
		cancel()
	}()
	status, err = run(ctx, cmd, onCtrlC)
	cancel()
	failure := <-ended
	if !errors.Is(failure, context.Canceled) {
		return 0, failure
	}
	return status, err
}

// run runs cmd on this process's standard streams, and returns its exit status, which is
// 128 plus the signal if one ended it. When ctx ends, the program is asked to end too.
// Whatever it leaves running is ended. Nothing else may start a process meanwhile.
func run(ctx context.Context, cmd *exec.Cmd, onCtrlC func()) (status int, err error) {
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, forwarded...)
	defer signal.Stop(signals)

	process, err := supervise.StartInForeground(cmd)
	if err != nil {
		return 0, err
	}
	defer process.Close()
	if onCtrlC != nil {
		go process.WatchTerminal(onCtrlC)
	}

	stop := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case <-process.Ended():
			exit, _ := process.Exit()
			return exit.Status(), nil
		case received := <-signals:
			process.Signal(received)
		case <-stop:
			stop, overdue = nil, time.After(stopGrace)
			process.Signal(syscall.SIGTERM)
		case <-overdue:
			process.Signal(os.Kill)
		}
	}
}
