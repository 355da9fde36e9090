package cli

import (
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/matchapi"
	"paddock/simcore/internal/run/record"
)

// contestFlags are the flags that every contest takes.
func contestFlags() []cli.Flag {
	return slices.Concat(listenFlags(), recordFlags(), []cli.Flag{seedFlag(), speedFlag()})
}

// hostContest sets up what contestFlags ask for, and serves the viewer while play runs.
func hostContest(c *cli.Context, play func(*contest.Host) error) error {
	simClock, err := newClock(c)
	if err != nil {
		return err
	}
	port, err := listen(c)
	if err != nil {
		return err
	}
	defer port.Close()
	view := matchapi.New(c.Command.Name, simClock)
	host := &contest.Host{Clock: simClock, Watchers: []contest.Watcher{view}, Actions: view.Actions}
	startRecording := func(path string, overwrite bool) (io.Closer, error) {
		recorder, err := record.StartMatches(path, overwrite)
		if err == nil {
			host.Watchers, view.Recorder = append(host.Watchers, recorder), recorder
		}
		return recorder, err
	}
	return recordWhile(c, startRecording, func() error {
		defer host.End()
		return serveWhile(c.Context, port, view.Routes().Handler(), func(context.Context) error {
			if err := play(host); err != nil {
				return err
			}
			host.Announce("") // the last step may not have been drawn
			view.Finish()
			return nil
		})
	})
}
