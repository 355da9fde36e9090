package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/scenario"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/site"
)

func testCommand() *cli.Command {
	flags := slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "seeds", Usage: "run once for each seed in `LIST`, such as 1-20 or 3,7,9"},
		&cli.StringFlag{Name: "junit", TakesFile: true, Usage: "also write the results to `FILE` as JUnit XML; it replaces only another report"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON instead of a table"},
		&cli.StringFlag{Name: "keep", Value: "paddock-runs", TakesFile: true, Usage: "keep each failed or interrupted run's recording and output below `FOLDER`"},
		&cli.BoolFlag{Name: "keep-all", Usage: "keep the runs that pass too"},
		&cli.StringFlag{Name: "command", Usage: "start every robot's controller with this shell `LINE`, in the current folder; an idle robot with no command gets none"},
		&cli.Float64Flag{Name: "warm-up", Usage: "give stacks `S` simulated seconds to start", DefaultText: "the scenario's"},
		&cli.DurationFlag{Name: "join-timeout", Value: time.Minute, Usage: "fail if a controller has not joined after this `DURATION`"},
		&cli.StringFlag{Name: "speed", Usage: "run at `F` times real time, max or auto", DefaultText: "the scenario's"},
		&cli.BoolFlag{Name: "lockstep", Usage: "wait for controllers' answers", DefaultText: "the scenario's"},
		&cli.DurationFlag{Name: "lockstep-deadline", Value: stream.DefaultOptions().LockstepDeadline, Usage: "drop a controller that holds time for this `DURATION`"},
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
	// A closed terminal and Ctrl-\ interrupt a test too, though not under nohup.
	signals := []os.Signal{syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(c.Context, signals...)
	defer stop()
	c.Context = ctx

	t := &testSuite{c: c, junit: junitFile{path: c.String("junit")}}
	if err := t.saveProgress(); err != nil { // before the runs, which may take hours
		return err
	}
	err := t.run()
	if err = errors.Join(err, t.junit.write(t.results), t.printSummary()); err != nil {
		return err
	}
	if scenario.PassedRuns(t.results) < len(t.results) {
		return command.Status(1)
	}
	return nil
}

// testSuite is all the runs of one command line.
type testSuite struct {
	c       *cli.Context
	junit   junitFile
	results []scenario.Result
	began   bool // the command line and the scenarios were valid
}

// run makes every run. After an error the last of the results is a failure that gives it.
func (t *testSuite) run() error {
	scenarios, seeds, err := planRuns(t.c)
	if err != nil {
		t.results = append(t.results, unfinishedTest(err.Error()))
		return err
	}
	t.began = true
	slog.SetDefault(slog.New(slog.NewTextHandler(command.Logs(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	for _, s := range scenarios {
		if err := t.sweep(s, seeds); err != nil {
			return err
		}
	}
	return nil
}

func planRuns(c *cli.Context) ([]*scenario.Scenario, []uint64, error) {
	seeds, err := scenario.ParseSeeds(c.String("seeds"))
	if err != nil && c.IsSet("seeds") {
		return nil, nil, fmt.Errorf("--seeds: %w", err)
	}
	if err := checkDurations(c, "join-timeout", "lockstep-deadline"); err != nil {
		return nil, nil, err
	}
	scenarios, err := loadScenarios(c)
	return scenarios, seeds, err
}

// sweep runs a scenario with each seed, or else with its own.
func (t *testSuite) sweep(s *scenario.Scenario, seeds []uint64) error {
	prepared, err := prepareWorld(t.c, s.World)
	if err != nil {
		return t.abandon(s, err)
	}
	if len(seeds) == 0 {
		seeds = []uint64{s.World.Setup.Seed}
	}
	for _, seed := range seeds {
		s.World.Setup.Seed = seed
		if err := cmp.Or(t.c.Err(), t.saveProgress()); err != nil {
			return t.abandon(s, err)
		}
		result, err := runScenario(t.c, s, prepared)
		if len(result.Checks) == 0 {
			return t.abandon(s, err)
		}
		t.results = append(t.results, result)
		var unprinted error
		if !t.c.Bool("json") {
			unprinted = result.Print(t.c.App.Writer, len(seeds) > 1)
		}
		if err != nil {
			return err
		}
		if unprinted != nil {
			return t.abandon(s, unprinted)
		}
	}
	return nil
}

// abandon adds a failure for a run that could not be made, and returns the error to end with.
func (t *testSuite) abandon(s *scenario.Scenario, err error) error {
	if t.c.Err() != nil {
		err = scenario.ErrInterrupted
	}
	t.results = append(t.results, scenario.Result{Scenario: s.Name, Seed: s.World.Setup.Seed, Checks: []scenario.Check{scenario.Unfinished(err.Error())}})
	return err
}

func (t *testSuite) saveProgress() error {
	return t.junit.writeInterim(t.results, "simcore test was killed, or is still running: the last run's output is below "+t.c.String("keep"))
}

func (t *testSuite) printSummary() (err error) {
	if t.c.Bool("json") {
		err = json.NewEncoder(t.c.App.Writer).Encode(t.results)
	} else if t.began {
		_, err = fmt.Fprintf(t.c.App.Writer, "%d of %d runs passed\n", scenario.PassedRuns(t.results), len(t.results))
	}
	return err
}

// loadScenarios reads them all first, so that a mistake in the last does not wait for the others to run.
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
		s, err := scenario.Load(path, resourceOptions(c))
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
				if robot.NeedsController() {
					robot.Command = scenario.ShellCommand(c.String("command"))
				}
			}
		}
		scenarios = append(scenarios, s)
	}
	if c.IsSet("command") && !slices.ContainsFunc(scenarios, func(s *scenario.Scenario) bool { return !onlyBuiltIn(s) }) {
		return nil, errors.New("--command would never run, since only built-in robots drive here: name a scenario with a robot for it")
	}
	return scenarios, nil
}

func onlyBuiltIn(s *scenario.Scenario) bool {
	hasFleet := s.World.Fleet.Size() > 0 || slices.ContainsFunc(s.Robots, func(r *scenario.Robot) bool { return r.Fleet })
	return hasFleet && !slices.ContainsFunc(s.Robots, (*scenario.Robot).NeedsController)
}

// runScenario makes one run, on a port and in a world of its own.
func runScenario(c *cli.Context, s *scenario.Scenario, prepared *site.Site) (result scenario.Result, err error) {
	options := listenOptions(c)
	startedElsewhere := func(r *scenario.Robot) bool { return r.NeedsController() && len(r.Command) == 0 }
	if !c.IsSet("port") && !slices.ContainsFunc(s.Robots, startedElsewhere) {
		options.Port = 0
	}
	port, err := httpd.Listen(options)
	if err != nil {
		return result, err
	}
	defer port.Close()
	w, err := buildWorld(c, s.World, prepared)
	if err != nil {
		return result, err
	}
	defer w.Close()

	defer command.NewProgress(fmt.Sprintf("%s, seed %d", scenario.FileName(s.Name), s.World.Setup.Seed)).Close()
	return scenario.Run{
		Scenario: s, World: w, Port: port, Listen: options,
		JoinTimeout: c.Duration("join-timeout"), LockstepDeadline: c.Duration("lockstep-deadline"),
	}.DoAndKeep(c.Context, c.String("keep"), c.Bool("keep-all"))
}
