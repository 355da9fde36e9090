package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/world"
)

// eventPatience (s) is how long an event waits for whoever stands in its place to move on.
const eventPatience = 5

// Check is the verdict on one expectation.
type Check struct {
	Robot  string `json:"robot"`
	Name   string `json:"check"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// judge follows one run, on the world's goroutine. It also hands out the goals and events.
type judge struct {
	scenario *Scenario
	start    int64 // the step at which the warm-up ends
	events   []Event
	tracks   []*track
	failures []Check // of the run itself
	// mark, if set, labels the present moment on the recording's timeline.
	mark func(kind, text string)
}

// track is what has been seen of one robot.
type track struct {
	*Robot
	robot    *world.Robot
	arrivals []float64
	sent     bool // its current goal
	reached  int  // the world's count, when that goal was sent

	collided  *sighting
	nearest   sighting
	clearance float64
	entered   map[string]sighting
}

type sighting struct{ time, x, y float64 }

func (s sighting) String() string { return fmt.Sprintf("at %.2f s, at (%.2f, %.2f)", s.time, s.x, s.y) }

// newJudge puts the scenario's robots in the world, parked until their controllers come.
func newJudge(s *Scenario, w *world.World) (*judge, error) {
	j := &judge{scenario: s, events: s.Events, start: w.Steps() + int64(math.Round(s.WarmUp/world.Tick.Seconds()))}
	for _, spec := range s.Robots {
		r, err := w.AddRobot(spec.add)
		if err == nil {
			err = w.Apply(world.Input{Park: &world.Park{Robot: r.ID, Parked: true}})
		}
		if err != nil {
			return nil, spec.at.Errorf("%w", err)
		}
		j.tracks = append(j.tracks, &track{Robot: spec, robot: r, clearance: math.Inf(1), entered: map[string]sighting{}})
	}
	return j, nil
}

// step looks at the world after a tick, and reports whether the run is over.
func (j *judge) step(w *world.World) (over bool) {
	now := float64(w.Steps()-j.start) / (1 / world.Tick.Seconds())
	for len(j.events) > 0 && j.events[0].At <= now {
		err := j.events[0].apply(w)
		if errors.Is(err, world.ErrBlocked) && now < j.events[0].At+eventPatience {
			break
		}
		if err != nil {
			j.fail("", j.events[0].Label, err.Error())
		}
		j.events = j.events[1:]
	}
	// With no goals to end it, a run lasts its whole duration.
	settled := len(j.events) == 0 && slices.ContainsFunc(j.tracks, func(t *track) bool { return len(t.Goals) > 0 })
	for _, t := range j.tracks {
		if w.RobotNamed(t.Name) != t.robot {
			j.fail(t.Name, "controller", fmt.Sprintf("its robot was removed, or replaced by one of another model, at %.2f s", now))
			continue
		}
		if t.robot.Parked && (len(t.Goals) == 0 || len(t.arrivals) < len(t.Goals)) {
			j.fail(t.Name, "controller", fmt.Sprintf("its connection ended at %.2f s, or it missed --lockstep-deadline", now))
		}
		t.watch(w, j.scenario, sighting{now, t.robot.Pose.X, t.robot.Pose.Y})
		if now >= 0 {
			t.guide(w, now)
		}
		if next := len(t.arrivals); next < len(t.Goals) && now <= t.Goals[next].By {
			settled = false
		}
	}
	return settled || now >= j.scenario.Duration || len(j.failures) > 0
}

func (j *judge) fail(robot, name, detail string) {
	j.failures = append(j.failures, Check{Robot: robot, Name: name, Detail: detail})
}

func (t *track) watch(w *world.World, s *Scenario, here sighting) {
	if t.robot.Contact && t.collided == nil {
		t.collided = new(here)
	}
	if least := t.Expect.MinClearance; least > 0 {
		// Looking a metre farther than needed shows how much there was to spare.
		if clearance := w.Clearance(t.robot, min(t.clearance, least+1)); clearance < t.clearance {
			t.clearance, t.nearest = clearance, here
		}
	}
	for _, zone := range t.Expect.NeverEnter {
		if _, entered := t.entered[zone]; !entered && t.robot.Overlaps(s.zones[zone]) {
			t.entered[zone] = here
		}
	}
}

func (t *track) guide(w *world.World, now float64) {
	if t.sent && t.robot.GoalsReached > t.reached {
		t.arrivals, t.sent = append(t.arrivals, now), false
	}
	if len(t.arrivals) == len(t.Goals) {
		return
	}
	// A goal that someone else gave meanwhile must not count as this one.
	goal, current := t.Goals[len(t.arrivals)].Pose, t.robot.Goal
	if !t.sent || current == nil || current.Pose.Position() != goal.Position() || current.Overdue() {
		t.sent, t.reached = w.Apply(world.Input{SetGoal: &world.SetGoal{Robot: t.robot.ID, Pose: &goal}}) == nil, t.robot.GoalsReached
	}
}

// checks returns the verdicts, once the run is over.
func (j *judge) checks() []Check {
	checks := slices.Clone(j.failures)
	for _, t := range j.tracks {
		add := func(passed bool, name, detail string) { checks = append(checks, Check{t.Name, name, passed, detail}) }
		for i, goal := range t.Goals {
			name := fmt.Sprintf("goal %d: %s by %g s", i+1, goal.Label, goal.By)
			if i < len(t.arrivals) {
				add(t.arrivals[i] <= goal.By, name, fmt.Sprintf("reached at %.2f s", t.arrivals[i]))
			} else {
				add(false, name, fmt.Sprintf("not reached; ended %.2f m away", goal.Pose.Position().Sub(t.robot.Pose.Position()).Len()))
			}
		}
		if t.Expect.NoCollision && t.collided == nil {
			add(true, "no collision", "")
		} else if t.Expect.NoCollision {
			add(false, "no collision", fmt.Sprintf("%d, the first %v", t.robot.Collisions, *t.collided))
		}
		if least := t.Expect.MinClearance; least > 0 {
			detail := fmt.Sprintf("%.2f m %v", t.clearance, t.nearest)
			if t.clearance >= least+1 {
				detail = fmt.Sprintf("over %g m", least+1)
			}
			add(t.clearance >= least, fmt.Sprintf("clearance of %g m", least), detail)
		}
		for _, zone := range t.Expect.NeverEnter {
			if first, entered := t.entered[zone]; entered {
				add(false, "never in "+zone, "entered "+first.String())
			} else {
				add(true, "never in "+zone, "")
			}
		}
	}
	return checks
}
