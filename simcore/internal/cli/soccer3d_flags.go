package cli

import (
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/physics"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/sense"
	"paddock/simcore/internal/contest/soccer3d/server"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

// soccer3dFlags are those of RCSSServerMJ 0.1 and 0.2, with the short forms that guides print, and then our own.
func soccer3dFlags() []cli.Flag {
	defaults := soccer3d.DefaultSetup()
	return append([]cli.Flag{
		&cli.StringFlag{Name: "host", Aliases: []string{"a"}, DefaultText: "as --listen", Usage: "take agents and monitors on `ADDR`"},
		&cli.IntFlag{Name: "aport", Aliases: []string{"c", "p"}, Value: 60000, Usage: "take agents on port `N`; 0 picks a free one"},
		&cli.IntFlag{Name: "mport", Aliases: []string{"m"}, Value: 60001, Usage: "take monitors on port `N`; 0 picks a free one"},
		&cli.StringFlag{Name: "rules", Aliases: []string{"b"}, Value: defaults.Rules, Usage: "play by rule book `R`: ssim, ssim26, ssim_2025, fifa, hl_adult or hl_adult_2025"},
		&cli.StringFlag{Name: "field", Aliases: []string{"f"}, DefaultText: "the rule book's", Usage: "play on field `F`: fifa, fifa7vs7, hl_adult, hl_adult_2020, hl_adult_2019 or hl_adult_2014"},
		&cli.BoolFlag{Name: "sync", Aliases: []string{"s"}, Usage: "wait for one message from every agent in each cycle"},
		&cli.BoolFlag{Name: "sequential", Aliases: []string{"S"}, Usage: "as --sync, and show an action in the very next perception"},
		&cli.BoolFlag{Name: "realtime", Aliases: []string{"r"}, Value: true, Usage: "keep to the wall clock"},
		&cli.BoolFlag{Name: "no-realtime", Usage: "run as fast as the agents answer: --sync --speed max"},
		&cli.BoolFlag{Name: "render", Aliases: []string{"v"}, Value: true, Usage: "serve the viewer on --port"},
		&cli.BoolFlag{Name: "no-render", Usage: "leave port 9001 free, so that several servers can run side by side"},
		&cli.IntFlag{Name: "phase", Usage: "play phase `N`: 0 and 1 are the halves, 2 and 3 the extra halves, 4 is 60 s for penalties"},
		&cli.Float64Flag{Name: "time", DefaultText: "the phase's start", Usage: "start the play clock at `SECONDS`"},
		&cli.IntFlag{Name: "score-left", Usage: "start the left team with `N` goals"},
		&cli.IntFlag{Name: "score-right", Usage: "start the right team with `N` goals"},
		&cli.StringFlag{Name: "logfile", Usage: "write the monitor stream to a new `FILE` for RoboViz; without a name, one with the date"},

		&cli.BoolFlag{Name: "fouls", Usage: "call the fouls of release 0.2.1"},
		&cli.BoolFlag{Name: "auto-kickoff", Usage: "kick off once both teams are in, and play both halves"},
		&cli.IntFlag{Name: "players", Value: 1, Usage: "with --auto-kickoff, wait for `N` players in each team"},
		&cli.Float64Flag{Name: "half-time", DefaultText: "the rule book's", Usage: "play halves of `SECONDS`"},
		&cli.BoolFlag{Name: "exit-at-end", Usage: "print the score and exit when the game is over"},
		&cli.StringFlag{Name: "torque-limit", DefaultText: "terms with ssim_2025 and hl_adult, otherwise sum", Usage: "apply motors' limits to `WHAT`: the sum of the PD law, or its terms as release 0.1 did"},
		&cli.StringFlag{Name: "dialect", Value: string(defaults.Dialect), Usage: "send the names of `D`: league, or guide for ball, F1L, he1 and so on"},
		&cli.IntFlag{Name: "vision-every", Value: defaults.VisionEvery, Usage: "send vision every `N` cycles"},
		&cli.BoolFlag{Name: "vision-noise", Usage: "add errors, losses, wrong names and phantoms to vision"},
		&cli.BoolFlag{Name: "vision-occlusion", Usage: "let robots, the ball and goal frames hide what is behind them"},
		&cli.BoolFlag{Name: "vision-anonymous", Usage: "name landmarks only by their kind, and teams by 0 and 1"},
	}, contestFlags()...)
}

// nameBareLogfile gives a --logfile that has no value the given one.
func nameBareLogfile(args []string, name string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--logfile" && (i+1 == len(args) || strings.HasPrefix(args[i+1], "-")) {
			args[i] += "=" + name
		}
	}
	return args
}

func soccer3dSetup(c *cli.Context) (soccer3d.Setup, error) {
	setup := soccer3d.Setup{
		FreeSides: true,

		Rules: c.String("rules"), Field: c.String("field"), Seed: c.Uint64("seed"),
		Fouls: c.Bool("fouls"), Phase: rules.Phase(c.Int("phase")), HalfTime: c.Float64("half-time"),
		Scores:      [2]int{c.Int("score-left"), c.Int("score-right")},
		TorqueLimit: physics.Limits(c.String("torque-limit")),
		Dialect:     wire.Dialect(c.String("dialect")), VisionEvery: c.Int("vision-every"),
		Vision: sense.Vision{Noise: c.Bool("vision-noise"), Occlusion: c.Bool("vision-occlusion"), Anonymous: c.Bool("vision-anonymous")},
	}
	if robot.Find(setup.Rules) != nil {
		slog.Info("-b names a robot, but each agent picks its own when it joins; playing by the default rules", "robot", setup.Rules)
		setup.Rules = soccer3d.DefaultSetup().Rules
	}
	if c.IsSet("time") {
		setup.StartTime = new(c.Float64("time"))
	}
	switch players := c.Int("players"); {
	case players < 1:
		return setup, errors.New("--players: a team needs at least 1")
	case c.Bool("auto-kickoff"):
		setup.AutoPlayers = players
	case c.IsSet("players"):
		return setup, errors.New("--players only says when --auto-kickoff starts the game: give both, or set the team size with --rules")
	}
	return setup, nil
}

// soccer3dLoop reads the flags that set the timing, and passes on to contestFlags what they imply.
func soccer3dLoop(c *cli.Context) (server.Loop, error) {
	flatOut := c.Bool("no-realtime") || !c.Bool("realtime")
	var err error
	if flatOut && !c.IsSet("speed") {
		err = c.Set("speed", "max")
	}
	if (c.Bool("no-render") || !c.Bool("render")) && !c.IsSet("port") {
		err = errors.Join(err, c.Set("port", "0"))
	}
	switch {
	case c.Bool("sequential"):
		return server.Sequential, err
	case c.Bool("sync") || flatOut || strings.EqualFold(c.String("speed"), "max"):
		return server.Synchronous, err
	}
	return server.Asynchronous, err
}
