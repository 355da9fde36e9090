package scenario

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/world"
)

const (
	// watchPeriod is how often controllers are looked at, in wall time.
	watchPeriod = 10 * time.Millisecond
	// exitLag is how long after its connection a command that crashes may end.
	exitLag = time.Second
	// controllerCheck names each check of a robot's controller, the judge's too.
	controllerCheck = "controller"
)

var errOver = errors.New("the run is over")

// session is a Run under way. While it is served, it belongs to the world's goroutine.
type session struct {
	Run
	services
	judge       *judge
	clock       *clock.Clock
	controllers map[string]*controller // by robot
	// epilogues say, by robot, what had become of its command when the run ended.
	epilogues map[string]string
	joined    map[string]bool // by robot, at any time
	started   bool            // time has
	over      bool
}

// startControllers starts nothing for a run that has failed already, as one with an unreachable
// goal has. A command that cannot start fails the run.
func (s *session) startControllers() error {
	if len(s.judge.failures) > 0 {
		return nil
	}
	coreVariables := sync.OnceValues(s.coreVariables)
	for i, robot := range s.Scenario.Robots {
		if len(robot.Command) == 0 {
			if robot.NeedsController() {
				fmt.Fprintf(os.Stderr, "waiting for a controller to join %s as %q\n", s.Port.Address(), robot.Name)
			}
			continue
		}
		variables, err := coreVariables()
		if err != nil {
			return err // before the first command has started
		}
		// This tells sim.launch.py not to bring a description, which would replace the scenario's robot.
		if m, err := s.World.Model(robot.add.Model); err == nil && m.Description != nil {
			variables = append(slices.Clip(variables), "ROBOT_MODEL="+m.Name)
		}
		if level := s.World.RobotNamed(robot.Name).Pose.Level; level != 0 {
			variables = append(slices.Clip(variables), fmt.Sprint("BRIDGE_MAP_LEVEL=", level))
		}
		log := filepath.Join(s.Folder, fmt.Sprintf("%d-%s.log", i+1, FileName(robot.Name)))
		c, err := startController(robot, s.Scenario.Folder, log, variables)
		if err != nil {
			s.judge.fail(robot.Name, controllerCheck, "its command cannot start: "+err.Error())
			return nil
		}
		s.controllers[robot.Name] = c
	}
	return nil
}

func (s *session) stopControllers() {
	var stopping sync.WaitGroup
	for _, c := range s.controllers {
		stopping.Go(c.stop)
	}
	stopping.Go(s.stopServices)
	stopping.Wait()
}

// serve runs the world until the judge has seen enough, or else returns why not.
func (s *session) serve(parent context.Context) error {
	s.clock.SetPaused(true) // so that the run is the same however long controllers take to start
	options := stream.DefaultOptions()
	options.Lockstep, options.LockstepDeadline, options.Judged = s.Scenario.Lockstep, s.LockstepDeadline, true
	options.ParkFor = math.MaxInt64 / 2 // a robot that is done stays, with or without its controller
	ctx, end := context.WithCancelCause(parent)
	defer end(nil)
	options.AfterStep = func(w *world.World) error {
		if s.over || s.judge.step(w) {
			return s.finish()
		}
		return nil
	}
	options.Starting = s.managerIsStarting
	s.joined = map[string]bool{}
	options.OnJoin = func(r *world.Robot) { s.joined[r.Name] = true }
	core := stream.NewLive(s.World, s.clock, options)
	handler := api.Live(core).Handler()

	var running sync.WaitGroup
	running.Go(func() { end(s.Port.Serve(ctx, handler)) })
	running.Go(func() { s.serveVehicles(ctx, core) })
	running.Go(func() { s.watch(ctx, core, end) })
	end(core.Run(ctx))
	running.Wait()
	switch {
	case s.over:
		return nil
	case parent.Err() != nil:
		return ErrInterrupted
	}
	return context.Cause(ctx)
}

// watch looks at the controllers until ctx ends, also while time stands still.
func (s *session) watch(ctx context.Context, core *stream.Live, end context.CancelCauseFunc) {
	deadline := time.Now().Add(s.JoinTimeout)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchPeriod):
		}
		_ = core.Do(ctx, func(*world.World) error {
			if s.over { // from now on, commands may end as they like
				return nil
			}
			if !s.started {
				s.startWhenJoined(deadline)
			}
			if s.checkServices() || len(s.judge.failures) > 0 || s.anyCommandFailed() {
				end(s.finish()) // here, so that no tick comes between
			}
			return nil
		}) // it fails only once the run is over
	}
}

// startWhenJoined starts time once all controllers have joined, and fails those that are late.
func (s *session) startWhenJoined(deadline time.Time) {
	waiting := false
	for _, t := range s.judge.tracks {
		// The judge names a robot that was removed, at the first tick.
		if !t.NeedsController() || !t.robot.Parked || s.World.RobotNamed(t.Name) != t.robot {
			continue
		}
		waiting = true
		c, late := s.controllers[t.Name], time.Now().After(deadline)
		if s.joined[t.Name] && (late || c != nil && c.ended()) {
			s.judge.fail(t.Name, controllerCheck, "its connection ended before the run began")
		} else if late {
			s.judge.fail(t.Name, controllerCheck, fmt.Sprintf("nobody joined under this name in %v", s.JoinTimeout))
		}
	}
	if !waiting && s.startManager(deadline) {
		s.started = true
		s.clock.SetPaused(false)
	}
}

func (s *session) anyCommandFailed() bool {
	for _, c := range s.controllers {
		if c.failed() {
			return true
		}
	}
	return false
}

// finish notes the state of the commands, and returns errOver. It comes before the core closes
// their connections, after which they may fail and print as they like.
func (s *session) finish() error {
	if s.over {
		return errOver
	}
	s.over = true
	s.checkServices()
	lagEnds := time.Now().Add(exitLag)
	for _, t := range s.judge.tracks {
		c := s.controllers[t.Name]
		if c == nil {
			continue
		}
		blamed := indexOfFailed(s.judge.failures, t.Name, controllerCheck) >= 0
		if blamed && t.robot.Parked {
			c.await(time.Until(lagEnds))
		}
		failed, exit, epilogue := c.failed(), c.describeExit(), c.describeOutput()
		if failed && !blamed {
			s.judge.fail(t.Name, controllerCheck, exit)
		} else if exit != "" {
			epilogue = exit + "; " + epilogue
		}
		s.epilogues[t.Name] = epilogue
	}
	return errOver
}

func indexOfFailed(checks []Check, robot, name string) int {
	return slices.IndexFunc(checks, func(c Check) bool { return c.Robot == robot && c.Name == name && !c.Passed })
}

// checks returns the judge's, with what the commands had to say about their failures.
func (s *session) checks() []Check {
	checks := s.judge.checks()
	for robot, epilogue := range s.epilogues {
		if i := indexOfFailed(checks, robot, controllerCheck); i >= 0 {
			checks[i].Detail += "; " + epilogue
		}
	}
	if len(checks) == 0 {
		return []Check{{Name: "something is checked", Detail: "the scenario expects nothing: give a robot a goal or an expectation"}}
	}
	return checks
}
