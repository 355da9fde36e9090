package cli

import (
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"fmt"

	"paddock/internal/command"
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

// seriesFlags ask for a series of matches. The default length is the contest's own.
func seriesFlags(matches int) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "matches", Value: matches, Usage: "play `N` matches, swapping sides after each; 0 plays until interrupted"},
		&cli.BoolFlag{Name: "json", Usage: "print the results as JSON"},
	}
}

// seriesFrom reads seriesFlags and the seed.
func seriesFrom(c *cli.Context, kind contest.Kind) (contest.Series, error) {
	series := contest.Series{Contest: kind.Name, Matches: c.Int("matches"), Seed: c.Uint64("seed"), JSON: c.Bool("json")}
	if series.Matches < 0 {
		return series, fmt.Errorf("--matches: %d is negative: give the number to play, or 0 to play until interrupted", series.Matches)
	}
	return series, nil
}

// playSeries prints the results, and meanwhile shows how far a series with an end has come.
func playSeries(c *cli.Context, series contest.Series, play func(contest.Match) (contest.Result, error)) error {
	run := func(*cli.Context) error {
		return series.Run(c.App.Writer, func(match contest.Match) (contest.Result, error) {
			if series.Matches > 0 {
				defer command.NewProgress(fmt.Sprintf("match %d of %d", match.Number, series.Matches)).Close()
			}
			return play(match)
		})
	}
	if c.IsSet("matches") && series.Matches > 0 {
		run = command.Finite(run)
	}
	return run(c)
}
