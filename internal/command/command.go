// Package command is the command-line handling that both programs share: results on standard
// output, logs on standard error, one line for an error, progress on a terminal, shell
// completion, and a clean stop on a signal.
//
// It adds only what package cli lacks. That package suggests a flag however unlike the typed one it
// is, stops parsing flags at the first argument, and cannot tell files from other values when
// completing.
package command

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"paddock/internal/buildinfo"

	"github.com/urfave/cli/v2"
)

// duplicateSignalWindow is how long further signals are treated as copies of the first. A launcher
// forwards the Ctrl-C that the terminal has delivered already.
const duplicateSignalWindow = time.Second

// Status is an error that ends the program with that exit status and no message.
type Status int

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// ErrInterrupted reports that a signal stopped unfinished work. It differs from context.Canceled,
// which counts as a clean stop.
var ErrInterrupted = errors.New("the work was interrupted")

// Main runs app on args and returns the exit status. The context of every action
// ends on SIGINT or SIGTERM, and a later one ends the program at once.
func Main(app *cli.App, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ctx = context.WithValue(ctx, stopKey{}, cancel)
	context.AfterFunc(ctx, func() { time.AfterFunc(duplicateSignalWindow, stop) })
	slog.SetDefault(slog.New(slog.NewTextHandler(Logs(), nil)))

	err := run(ctx, app, args)
	var status Status
	switch {
	case err == nil, ctx.Err() != nil && errors.Is(err, context.Canceled):
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, strings.ReplaceAll(err.Error(), "\n", "; "))
	return 1
}

type stopKey struct{}

// Stop ends an action's context as a signal would, so that the program stops cleanly.
func Stop(ctx context.Context) { ctx.Value(stopKey{}).(context.CancelFunc)() }

func run(ctx context.Context, app *cli.App, args []string) error {
	app.Version = buildinfo.Version
	app.DisableSliceFlagSeparator = true
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.Commands = append(app.Commands, completionCommand(app.Name))
	if len(args) > 2 && args[1] == completeWord {
		return complete(os.Stdout, app, args[2:])
	}
	app.OnUsageError, app.Before = usageError, flagsFollowCommand
	installUsageErrors(app.Commands)
	return app.RunContext(ctx, slices.Concat(args[:1], flagsFirst(&cli.Command{Subcommands: app.Commands}, args[1:])))
}

// Finite wraps an action that normally runs to completion. If it is interrupted, the program fails, so
// that a script does not mistake Ctrl-C for success.
func Finite(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		err := action(c)
		if c.Err() != nil && errors.Is(err, context.Canceled) {
			return ErrInterrupted
		}
		return err
	}
}
