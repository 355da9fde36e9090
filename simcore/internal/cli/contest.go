package cli

import (
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/serve/viewer"
)

// contestFlags are the flags that every contest takes.
func contestFlags() []cli.Flag {
	return slices.Concat(listenFlags(), recordFlags(), []cli.Flag{seedFlag(), speedFlag()})
}

// hostContest sets up what contestFlags ask for, and serves the viewer while play runs.
func hostContest(c *cli.Context, play func(*contest.Host) error) error {
	pace, err := newClock(c)
	if err != nil {
		return err
	}
	port, err := listen(c)
	if err != nil {
		return err
	}
	defer port.Close()
	view := viewer.NewContest(c.Command.Name, pace, nil)
	host := &contest.Host{Clock: pace, Watchers: []contest.Watcher{view}, Actions: view.Actions}
	handler := view.Handler()
	startRecording := func(path string, overwrite bool) (io.Closer, error) {
		recorder, err := record.StartMatches(path, overwrite)
		if err == nil {
			host.Watchers, handler = append(host.Watchers, recorder), view.RecordedHandler(recorder)
		}
		return recorder, err
	}
	return recordWhile(c, startRecording, func() error {
		defer host.End()
		return serveWhile(c.Context, port, handler, func(context.Context) error {
			if err := play(host); err != nil {
				return err
			}
			host.Announce("") // the last step may not have been drawn
			view.Finish()
			return nil
		})
	})
}
