package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/serve/clock"
)

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed all randomness with `N`"}
}

func speedFlag() cli.Flag {
	return &cli.StringFlag{Name: "speed", Value: "1", Usage: "run at `F` times real time, max, or auto: as fast as every stack keeps up, and at most real time"}
}

// newClock makes the clock that speedFlag describes.
func newClock(c *cli.Context) (*clock.Clock, error) {
	speed, err := clock.ParseSpeed(c.String("speed"))
	if err != nil {
		return nil, fmt.Errorf("--speed: %w", err)
	}
	return clock.New(speed), nil
}
