package scenario

import (
	"context"
	"errors"
	"slices"
	"time"

	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

// Run is one run of a scenario, in a world that was made for it.
type Run struct {
	Scenario *Scenario
	World    *world.World
	Port     *httpd.Port
	// Listen is what Port was opened with.
	Listen httpd.Options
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
	// Report is there if the world has a fleet, or something is expected of the traffic.
	Report *traffic.Report `json:"report,omitempty"`
	// Kept is the folder with the recording and the controllers' output, if it was kept.
	Kept string `json:"kept,omitempty"`
}

// Passed reports whether there were checks, and every one passed.
func (r Result) Passed() bool {
	return len(r.Checks) > 0 && !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Passed })
}

// Unfinished is the check that fails when a run does not come to its verdict.
func Unfinished(why string) Check { return Check{Name: "the run ends", Detail: why} }

// NeedsController is false for one of the fleet, and for an idle one with no command, which nobody has to join as.
func (r *Robot) NeedsController() bool { return !r.Fleet && (!r.Idle || len(r.Command) > 0) }

// ErrInterrupted is not context.Canceled, which would pass for a clean stop.
var ErrInterrupted = errors.New("interrupted before the scenarios ended")

// Do runs it, and leaves no process behind. What robots and their commands do wrong is in the
// result. An error comes with a failing result if the run was cut short, and with one that has no
// checks if it could not begin.
func (r Run) Do(ctx context.Context) (Result, error) {
	began := time.Now()
	j, err := newJudge(r.Scenario, r.World)
	if err != nil {
		return Result{}, err
	}
	fleet := r.Scenario.World.Fleet
	if len(r.Scenario.Broker) > 0 {
		fleet.Pilot = pilot.GuidedName
	}
	if err := fleet.AddTo(ctx, r.World); err != nil {
		return Result{}, err
	}
	if err := j.watchFleet(); err != nil {
		return Result{}, err
	}
	j.mark = r.Mark
	speed, err := clock.ParseSpeed(r.Scenario.Speed)
	if err != nil {
		return Result{}, err
	}
	session := &session{Run: r, judge: j, clock: clock.New(speed), controllers: map[string]*controller{}, epilogues: map[string]string{}}
	if err := session.startControllers(); err != nil {
		return Result{}, err
	}
	if err = session.startBroker(ctx); err == nil && len(j.failures) == 0 {
		err = session.serve(ctx)
	}
	session.stopControllers()

	checks := session.checks()
	if err != nil {
		checks = slices.Insert(checks, 0, Unfinished(err.Error()))
	}
	return Result{
		Scenario: r.Scenario.Name, Seed: r.World.Setup().Seed, Seconds: r.World.Seconds(),
		WallSeconds: time.Since(began).Seconds(), Checks: checks, Report: j.report(),
	}, err
}
