package cli

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/sim/world"
)

// namedChoice returns the choice that a flag names, in any letter case.
func namedChoice[T any](c *cli.Context, flag string, choices []T, name func(T) string) (none T, err error) {
	var names []string
	for _, choice := range choices {
		if strings.EqualFold(name(choice), c.String(flag)) {
			return choice, nil
		}
		names = append(names, name(choice))
	}
	if c.String(flag) == "" {
		return none, fmt.Errorf("--%s is needed; give one of %s", flag, strings.Join(names, ", "))
	}
	return none, fmt.Errorf("--%s %q is not available; give one of %s", flag, c.String(flag), strings.Join(names, ", "))
}

func identity(name string) string { return name }

func countFlag(c *cli.Context, flag string, most int) (int, error) {
	n := c.Int(flag)
	if n < 1 || n > most {
		return 0, fmt.Errorf("--%s is %d; give a number from 1 to %d", flag, n, most)
	}
	return n, nil
}

// secondsFlag reads a length of time from one tick to a year.
func secondsFlag(c *cli.Context, name string) (time.Duration, error) {
	seconds := c.Float64(name)
	if !(seconds >= world.Tick.Seconds() && seconds <= 365*86_400) {
		return 0, fmt.Errorf("--%s is %v; give from %v seconds to a year", name, seconds, world.Tick.Seconds())
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond), nil
}

func positiveFlag(c *cli.Context, name string) (float64, error) {
	value := c.Float64(name)
	if !(value > 0) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("--%s is %v; give a number above zero", name, value)
	}
	return value, nil
}

func checkDurations(c *cli.Context, names ...string) error {
	for _, name := range names {
		if c.Duration(name).Milliseconds() < 1 {
			return fmt.Errorf("--%s: %v is too short: give a time such as 500ms or 10s", name, c.Duration(name))
		}
	}
	return nil
}
