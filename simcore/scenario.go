package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/clock"
	"paddock/simcore/internal/httpd"
	"paddock/simcore/internal/scenario"
	"paddock/simcore/internal/scene"
	"paddock/simcore/internal/server"
)

func testCommand() *cli.Command {
	flags := slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "seeds", Usage: "run once for each seed in `LIST`, such as 1-20 or 3,7,9"},
		&cli.StringFlag{Name: "junit", TakesFile: true, Usage: "also write the results to `FILE` as JUnit XML"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON instead of a table"},
		&cli.StringFlag{Name: "keep", Value: "paddock-runs", TakesFile: true, Usage: "keep each failed run's recording and output below `FOLDER`"},
		&cli.BoolFlag{Name: "keep-all", Usage: "keep the runs that pass too"},
		&cli.StringFlag{Name: "command", Usage: "start every robot's controller with this shell `LINE`, in the current folder"},
		&cli.Float64Flag{Name: "warm-up", Usage: "give stacks `S` simulated seconds to start", DefaultText: "the scenario's"},
		&cli.DurationFlag{Name: "join-timeout", Value: time.Minute, Usage: "fail if a controller has not joined after this `DURATION`"},
		&cli.StringFlag{Name: "speed", Usage: "run at `F` times real time, or max", DefaultText: "the scenario's"},
		&cli.BoolFlag{Name: "lockstep", Usage: "wait for controllers' answers", DefaultText: "the scenario's"},
		&cli.DurationFlag{Name: "lockstep-deadline", Value: server.DefaultOptions().LockstepDeadline, Usage: "drop a controller that holds time for this `DURATION`"},
	}, worldFlags(), listenFlags())
	return &cli.Command{
		Name: "test", Usage: "run scenarios, and check what the robots do", ArgsUsage: "SCENARIO...",
		Description: `Flags overrule the scenario. If it starts every controller itself, it takes a free port.

Examples:
  simcore test examples/scenarios/delivery.yaml
  simcore test --seeds 1-20 --junit report.xml examples/scenarios/*.yaml`,
		Flags:  slices.DeleteFunc(flags, func(f cli.Flag) bool { return f.Names()[0] == "world" || f.Names()[0] == "patrol" }),
		Action: command.Finite(runScenarios),
	}
}

func runScenarios(c *cli.Context) error {
	seeds, err := scenario.ParseSeeds(c.String("seeds"))
	if err != nil {
		return fmt.Errorf("--seeds: %w", err)
	}
	if err := checkDurations(c, "join-timeout", "lockstep-deadline"); err != nil {
		return err
	}
	scenarios, err := loadScenarios(c)
	if err != nil {
		return err
	}
	if err := writeJUnit(c, nil); err != nil { // before the runs, which may take hours
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(command.Logs(), &slog.HandlerOptions{Level: slog.LevelWarn})))

	var results []scenario.Result
	for _, s := range scenarios {
		runs, err := sweep(c, s, seeds)
		if results = append(results, runs...); err != nil {
			// The report must not look like that of a sweep that passed.
			unfinished := scenario.Result{Scenario: s.Name, Seed: s.World.Setup.Seed, Checks: []scenario.Check{{Name: "the run ends", Detail: err.Error()}}}
			return errors.Join(err, reportScenarios(c, append(results, unfinished)))
		}
	}
	if err := reportScenarios(c, results); err != nil || scenario.PassedRuns(results) == len(results) {
		return err
	}
	return command.Status(1)
}

// sweep runs a scenario with each seed, or else with its own. It returns the runs that ended, also with an error.
func sweep(c *cli.Context, s *scenario.Scenario, seeds []uint64) (results []scenario.Result, err error) {
	terrain, err := prepareWorld(c, s.World)
	if err != nil {
		return nil, err
	}
	if len(seeds) == 0 {
		seeds = []uint64{s.World.Setup.Seed}
	}
	for _, seed := range seeds {
		s.World.Setup.Seed = seed
		result, err := runScenario(c, s, terrain)
		if c.Err() != nil {
			err = errors.New("interrupted before the scenarios ended") // which must not pass for success
		}
		if err == nil && !c.Bool("json") {
			err = result.Print(c.App.Writer, len(seeds) > 1)
		}
		if err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}

func reportScenarios(c *cli.Context, results []scenario.Result) (err error) {
	if c.Bool("json") {
		err = json.NewEncoder(c.App.Writer).Encode(results)
	} else {
		_, err = fmt.Fprintf(c.App.Writer, "%d of %d runs passed\n", scenario.PassedRuns(results), len(results))
	}
	return errors.Join(err, writeJUnit(c, results))
}

func writeJUnit(c *cli.Context, results []scenario.Result) error {
	if c.String("junit") == "" {
		return nil
	}
	var report bytes.Buffer
	err := scenario.WriteJUnit(&report, results)
	if err == nil {
		err = os.WriteFile(c.String("junit"), report.Bytes(), 0o644)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

// loadScenarios reads them all first, so that a slip in the last does not wait for the others to run.
func loadScenarios(c *cli.Context) (scenarios []*scenario.Scenario, err error) {
	if c.NArg() == 0 {
		return nil, errors.New("name one scenario file or more")
	}
	if _, err := clock.ParseSpeed(c.String("speed")); c.IsSet("speed") && err != nil {
		return nil, fmt.Errorf("--speed: %w", err)
	}
	if warmUp := c.Float64("warm-up"); !(warmUp >= 0 && warmUp <= 86_400) {
		return nil, fmt.Errorf("--warm-up is %v; give from 0 seconds to a day", warmUp)
	}
	for _, path := range c.Args().Slice() {
		s, err := scenario.Load(path)
		if err != nil {
			return nil, err
		}
		if c.IsSet("speed") {
			s.Speed = c.String("speed")
		}
		if c.IsSet("lockstep") {
			s.Lockstep = c.Bool("lockstep")
		}
		if c.IsSet("warm-up") {
			s.WarmUp = c.Float64("warm-up")
		}
		if c.IsSet("command") {
			s.Folder = ""
			for _, robot := range s.Robots {
				robot.Command = scenario.ShellCommand(c.String("command"))
			}
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}

// runScenario makes one run, on a port and in a world of its own.
func runScenario(c *cli.Context, s *scenario.Scenario, terrain *scene.Map) (result scenario.Result, err error) {
	options := listenOptions(c)
	if !c.IsSet("port") && !slices.ContainsFunc(s.Robots, func(r *scenario.Robot) bool { return len(r.Command) == 0 }) {
		options.Port = 0
	}
	port, err := httpd.Listen(options)
	if err != nil {
		return result, err
	}
	defer port.Close()
	w, err := buildWorld(c, s.World, terrain)
	if err != nil {
		return result, err
	}
	defer w.Close()

	defer command.NewProgress(fmt.Sprintf("%s, seed %d", scenario.FileName(s.Name), s.World.Setup.Seed)).Close()
	return scenario.Run{
		Scenario: s, World: w, Port: port, Token: c.String("token"),
		JoinTimeout: c.Duration("join-timeout"), LockstepDeadline: c.Duration("lockstep-deadline"),
	}.DoAndKeep(c.Context, c.String("keep"), c.Bool("keep-all"))
}
