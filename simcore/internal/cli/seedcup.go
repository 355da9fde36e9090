package cli

import (
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/seedcup"
	"paddock/simcore/internal/serve/clock"
)

func seedcupCommand() *cli.Command {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "config", Usage: "read the game's settings from `FILE`, the original's config.json"},
		&cli.StringFlag{Name: "preset", Usage: "take what the file leaves out from `STAGE`: preliminary, duel or four"},
		&cli.IntFlag{Name: "bots", Usage: "fill `N` seats with built-in players"},
		&cli.IntFlag{Name: "game-port", DefaultText: "the file's, or 9999", Usage: "let players connect on port `N`; 0 picks a free one"},
		&cli.BoolFlag{Name: "lockstep", Usage: "end each round as soon as all players have answered"},
		&cli.DurationFlag{Name: "deadline", Value: time.Second, Usage: "in lockstep, wait at most `D` for an answer"},
	}
	return &cli.Command{
		Name:  "seedcup",
		Usage: "host SeedCup 2023 bomberman for players that connect over TCP",
		Description: `Examples:
  simcore seedcup --config config.json --bots 1
  simcore seedcup --preset four --bots 4 --matches 8 --speed max`,
		Flags:  append(append(flags, seriesFlags(0)...), contestFlags()...),
		Before: command.NoArguments,
		Action: runSeedcup,
	}
}

func runSeedcup(c *cli.Context) error {
	config, err := seedcupConfig(c)
	if err != nil {
		return err
	}
	options := seedcup.Options{Bots: c.Int("bots"), Deadline: c.Duration("deadline"), SwapSides: c.Int("matches") > 0}
	if options.Bots < 0 || options.Bots > config.Players {
		return fmt.Errorf("--bots: %d do not fit a game of %d players: give 0 to %[2]d, or change player_num or --preset", options.Bots, config.Players)
	}
	if options.Deadline <= 0 {
		return fmt.Errorf("--deadline: %v leaves no time to answer: give a time such as 500ms", options.Deadline)
	}
	series, err := seedcupSeries(c, config, options)
	if err != nil {
		return err
	}
	return hostContest(c, func(host *contest.Host) error {
		if c.Bool("lockstep") && !c.IsSet("speed") {
			host.Clock.SetSpeed(clock.Max)
		}
		// At full speed with no lockstep, a game would be over before anyone had answered.
		options.Lockstep = c.Bool("lockstep") || host.Clock.Status().Speed == clock.Max
		server, err := seedcup.Listen(seedcupAddress(c, config), config, options)
		if err != nil {
			return fmt.Errorf("%w: choose another --game-port or --listen", err)
		}
		defer server.Close(c.Context)
		err = playSeries(c, series, func(match contest.Match) (contest.Result, error) {
			return server.Play(c.Context, host, match)
		})
		return withOutputError(err, server.ResultError())
	})
}

func seedcupConfig(c *cli.Context) (seedcup.Config, error) {
	config, err := seedcup.Preset(c.String("preset"))
	if err != nil {
		return config, fmt.Errorf("--preset: %w", err)
	}
	if c.IsSet("config") {
		preset := config
		if err := config.Load(c.String("config")); err != nil {
			return config, fmt.Errorf("--config: %w", err)
		}
		if c.IsSet("preset") {
			warnOfOverrides(preset, config)
		}
	}
	if c.IsSet("game-port") {
		config.Port = c.Int("game-port")
	}
	if info, err := os.Stat(filepath.Dir(config.ResultPath)); err != nil || !info.IsDir() {
		return config, fmt.Errorf("--config: %s: result_path %q is in a folder that does not exist: create it", c.String("config"), config.ResultPath)
	}
	if err := seedcup.CheckResultPath(config.ResultPath); err != nil {
		return config, fmt.Errorf("result_path, which --config may set: %w", err)
	}
	return config, nil
}

// warnOfOverrides warns if the file changes the preset. A stock config.json sets every key, and so
// undoes most of a preset.
func warnOfOverrides(preset, loaded seedcup.Config) {
	wanted := preset.Numbers()
	for i, n := range loaded.Numbers() {
		if *n.Value != *wanted[i].Value {
			slog.Warn("--config overrides --preset", "key", n.Key, "file", *n.Value, "preset", *wanted[i].Value)
		}
	}
}

func seedcupSeries(c *cli.Context, config seedcup.Config, options seedcup.Options) (contest.Series, error) {
	series, err := seriesFrom(c, seedcup.Kind)
	if options.SwapSides {
		series.MatchesPerSeed = config.Players // maps are lopsided, so each is played from every start
	}
	if options.Bots == config.Players && !c.IsSet("matches") {
		series.Matches = 1
	}
	if config.Seed != nil && !c.IsSet("seed") {
		series.Seed = uint64(*config.Seed)
		if series.Seed == 0 {
			series.Seed = uint64(time.Now().UnixMilli())
		}
	}
	return series, err
}

// seedcupAddress follows --listen, or else a host that the file names. The stock file's
// 0.0.0.0 is ignored, so that a default does not open the game to the network.
func seedcupAddress(c *cli.Context, config seedcup.Config) string {
	host := c.String("listen")
	switch {
	case c.IsSet("listen") || config.Host == "":
	case net.ParseIP(config.Host).IsUnspecified():
		slog.Info("only this machine can join the game; add --listen " + config.Host + " to admit others")
	default:
		host = config.Host
	}
	return net.JoinHostPort(host, strconv.Itoa(config.Port))
}
