package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/urfave/cli/v2"
)

// recordFlags ask for a recording.
func recordFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "record", TakesFile: true, Usage: "record the run to the MCAP `FILE`, for simcore replay"},
		overwriteFlag(),
	}
}

func overwriteFlag() cli.Flag {
	return &cli.BoolFlag{Name: "overwrite", Usage: "replace the MCAP file if it exists and is of the same kind"}
}

// recordWhile starts the recording that recordFlags ask for, if any, calls run, and closes the
// recording. A recording that ends early is an error, whatever else happened.
func recordWhile(c *cli.Context, start func(path string, overwrite bool) (io.Closer, error), run func() error) error {
	path := c.String("record")
	if path == "" {
		return run()
	}
	recorder, err := start(path, c.Bool("overwrite"))
	if err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	slog.Info("recording", "file", path)
	err = run()
	return withOutputError(err, recorder.Close())
}

// withOutputError adds the failure to write an output file, if any, to a run's error. It drops the error of a Ctrl-C,
// which would make the exit status 0.
func withOutputError(outcome, outputErr error) error {
	if outputErr != nil && errors.Is(outcome, context.Canceled) {
		return outputErr
	}
	return errors.Join(outcome, outputErr)
}
