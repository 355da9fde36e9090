package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/contest"
)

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
