package cli

import (
	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
)

func simuroCommand() *cli.Command {
	config := simuro.Config{Rules: rules.DefaultSettings()}
	setting := func(name string, value *int, usage string) cli.Flag {
		return &cli.IntFlag{Name: name, Value: *value, Destination: value, Usage: usage}
	}
	flags := []cli.Flag{
		&cli.StringFlag{Name: "blue", Value: "127.0.0.1:20000", Destination: &config.Addresses[rules.Blue],
			Usage: "call the blue strategy at `HOST:PORT`; builtin picks our own team"},
		&cli.StringFlag{Name: "yellow", Value: "127.0.0.1:20001", Destination: &config.Addresses[rules.Yellow],
			Usage: "call the yellow strategy at `HOST:PORT`; builtin picks our own team"},
		&cli.DurationFlag{Name: "timeout", Value: v5rpc.DefaultTimeout, Destination: &config.Timeout,
			Usage: "a strategy forfeits after `TIME` with no usable reply"},
		setting("command-delay", &config.Rules.CommandDelay, "wheel commands take hold after `K` ticks; the open-source original has 1"),
		&cli.BoolFlag{Name: "honour-reset", Aliases: []string{"honor-reset"}, Destination: &config.Rules.HonourReset,
			Usage: "answer a strategy's Reset request with a free ball"},
		setting("half-ticks", &config.Rules.HalfTicks, "a half lasts `N` ticks, at 66 a second"),
		setting("overtime-ticks", &config.Rules.OvertimeTicks, "overtime lasts `N` ticks"),
		setting("attempt-ticks", &config.Rules.AttemptTicks, "an attempt in the shoot-out lasts `N` ticks"),
		setting("shootout-rounds", &config.Rules.ShootoutRounds, "a shoot-out that is level after `N` attempts each is a draw"),
	}
	return &cli.Command{
		Name:  "simuro",
		Usage: "host Simuro5v5 robot soccer between two strategy servers",
		Description: `Examples:
  simcore simuro --blue builtin --yellow builtin             watch our own teams
  simcore simuro --yellow builtin --speed max --matches 10   yours, on port 20000, against ours`,
		Flags:  append(append(flags, seriesFlags(1)...), contestFlags()...),
		Before: command.NoArguments,
		Action: func(c *cli.Context) error { return runSimuro(c, config) },
	}
}

func runSimuro(c *cli.Context, config simuro.Config) error {
	series, err := seriesFrom(c, simuro.Kind)
	if err != nil {
		return err
	}
	pairing, err := simuro.NewPairing(config)
	if err != nil {
		return err
	}
	defer pairing.Close()
	return hostContest(c, func(host *contest.Host) error {
		return playSeries(c, series, func(match contest.Match) (contest.Result, error) {
			return pairing.Play(c.Context, host, match)
		})
	})
}
