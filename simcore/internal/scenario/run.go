package scenario

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"paddock/simcore/internal/clock"
	"paddock/simcore/internal/httpd"
	"paddock/simcore/internal/server"
	"paddock/simcore/internal/world"
)

// watchPeriod is how often controllers are looked at, in wall time.
const watchPeriod = 10 * time.Millisecond

// Run is one run of a scenario, in a world that was made for it.
type Run struct {
	Scenario *Scenario
	World    *world.World
	Port     *httpd.Port
	Token    string
	// JoinTimeout is the wall time that controllers have to connect.
	JoinTimeout time.Duration
	// LockstepDeadline is the wall time that one may think.
	LockstepDeadline time.Duration
	// Folder takes the controllers' output.
	Folder string
	// Mark, if set, labels the present moment on the recording's timeline.
	Mark func(kind, text string)
}

// Result is the outcome of a run.
type Result struct {
	Scenario    string  `json:"scenario"`
	Seed        uint64  `json:"seed"`
	Seconds     float64 `json:"seconds"` // simulated
	WallSeconds float64 `json:"wall_seconds"`
	Checks      []Check `json:"checks"`
	// Kept is the folder with the recording and the controllers' output, if it was kept.
	Kept string `json:"kept,omitempty"`
}

// Passed reports whether every check did.
func (r Result) Passed() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Passed })
}

var errOver = errors.New("the run is over")

// Do runs it. What the robots do wrong is in the result; an error means that there was no run to judge.
func (r Run) Do(ctx context.Context) (Result, error) {
	began := time.Now()
	j, err := newJudge(r.Scenario, r.World)
	if err != nil {
		return Result{}, err
	}
	j.mark = r.Mark
	result := func() Result {
		return Result{
			Scenario: r.Scenario.Name, Seed: r.World.Setup().Seed, Seconds: r.World.Seconds(),
			WallSeconds: time.Since(began).Seconds(), Checks: j.checks(),
		}
	}
	if len(j.failures) > 0 { // such as a goal that no robot could reach
		return result(), nil
	}
	speed, err := clock.ParseSpeed(r.Scenario.Speed)
	if err != nil {
		return Result{}, err
	}
	pace := clock.New(speed)
	pace.SetPaused(true) // so that the run is the same however long controllers take to start
	options := server.DefaultOptions()
	options.Lockstep, options.LockstepDeadline = r.Scenario.Lockstep, r.LockstepDeadline
	options.Judged = true
	options.ParkFor = math.MaxInt64 / 2 // a robot that is done stays, with or without its controller
	options.AfterStep = func(w *world.World) error {
		if j.step(w) {
			return errOver
		}
		return nil
	}
	s := server.New(r.World, pace, options)

	controllers, err := r.startControllers()
	if err == nil {
		err = r.serve(ctx, s, j, pace, controllers)
	}
	var stopping sync.WaitGroup
	for _, c := range controllers {
		stopping.Go(c.stop)
	}
	stopping.Wait()
	if !errors.Is(err, errOver) {
		return Result{}, err
	}
	return result(), nil
}

func (r Run) serve(ctx context.Context, s *server.Server, j *judge, pace *clock.Clock, controllers map[string]*controller) error {
	ctx, end := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	running.Go(func() { end(r.Port.Serve(ctx, s)) })
	running.Go(func() { end(r.watchControllers(ctx, s, j, pace, controllers)) })
	end(s.Run(ctx))
	running.Wait()
	return context.Cause(ctx)
}

// watchControllers starts time once all have joined, and ends the run if one fails.
func (r Run) watchControllers(ctx context.Context, s *server.Server, j *judge, pace *clock.Clock, controllers map[string]*controller) error {
	deadline, started := time.Now().Add(r.JoinTimeout), false
	look := func(*world.World) error {
		waiting := false
		for _, t := range j.tracks {
			waiting = waiting || t.robot.Parked
			if c := controllers[t.Name]; c != nil && c.failure() != nil {
				j.fail(t.Name, "controller", "its command ended with "+c.failure().Error())
			} else if !started && t.robot.Parked && time.Now().After(deadline) {
				j.fail(t.Name, "controller", fmt.Sprintf("nobody joined under this name in %v", r.JoinTimeout))
			}
		}
		if !started && !waiting {
			started = true
			pace.SetPaused(false)
		}
		if len(j.failures) > 0 {
			return errOver
		}
		return nil
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(watchPeriod):
		}
		if errors.Is(s.Do(ctx, look), errOver) {
			return errOver
		}
	}
}

// startControllers returns those that did start, by robot, also with an error.
func (r Run) startControllers() (map[string]*controller, error) {
	host, port, _ := net.SplitHostPort(r.Port.Address()) // which is well formed
	controllers := map[string]*controller{}
	for i, robot := range r.Scenario.Robots {
		if len(robot.Command) == 0 {
			fmt.Fprintf(os.Stderr, "waiting for a controller to join %s as %q\n", r.Port.Address(), robot.Name)
			continue
		}
		variables := []string{"SIM_HOST=" + host, "SIM_PORT=" + port, "SIM_TOKEN=" + r.Token, "ROBOT_NAME=" + robot.Name}
		if len(r.Scenario.Robots) > 1 {
			// Each ROS stack needs a graph of its own; they count on from the caller's domain.
			first, _ := strconv.Atoi(os.Getenv("ROS_DOMAIN_ID"))
			variables = append(variables, "ROS_DOMAIN_ID="+strconv.Itoa((first+i)%102))
		}
		output, err := os.Create(filepath.Join(r.Folder, fmt.Sprintf("%d-%s.log", i+1, FileName(robot.Name))))
		if err != nil {
			return controllers, err
		}
		c, err := robot.Command.start(r.Scenario.Folder, variables, output)
		output.Close() // the command has its own copy
		if err != nil {
			return controllers, robot.at.Key("command").Errorf("cannot start it: %w", err)
		}
		controllers[robot.Name] = c
	}
	return controllers, nil
}
