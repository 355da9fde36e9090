package scenario

import (
	"fmt"
	"log/slog"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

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
	world    *world.World
	start    int64 // the step at which the warm-up ends
	events   injector
	tracks   []*track
	fleet    fleetWatch
	failures []Check // of the run itself; any ends it
	notes    []Check // that passed, but that the report should show
	// mark, if set, labels the present moment on the recording's timeline.
	mark func(kind, text string)
}

// newJudge puts the scenario's robots in the world, parked until their controllers come.
// It has failures at once if the map rules out a goal.
func newJudge(s *Scenario, w *world.World) (*judge, error) {
	j := &judge{scenario: s, world: w, start: w.Steps() + int64(math.Round(s.WarmUp/world.Tick.Seconds()))}
	j.events = injector{judge: j, pending: s.Events}
	for _, spec := range s.Robots {
		r, err := w.AddRobot(spec.add)
		if err == nil && !spec.Fleet {
			err = w.Apply(world.Input{Park: &world.Park{Robot: r.ID, Parked: true}})
		}
		if err != nil {
			return nil, spec.at.Errorf("%w", err)
		}
		if err := s.checkModel(spec, r); err != nil {
			return nil, err
		}
		j.tracks = append(j.tracks, newTrack(spec, r))
	}
	j.checkGoals()
	w.Subscribe(j.onEvent)
	w.OnError = j.noteError
	return j, nil
}

// onEvent fails a robot that is put elsewhere by anything but the scenario, since it could
// skip what it is tested on.
func (j *judge) onEvent(event world.Event) {
	const rounding = 1e-3 // m and rad; a bridge may ask for the very pose that its robot starts at
	if event.Kind != world.Moved && event.Kind != world.Kidnapped {
		return
	}
	i := slices.IndexFunc(j.tracks, func(t *track) bool { return t.robot == event.Robot })
	if i < 0 {
		return
	}
	t, to := j.tracks[i], event.Robot.Pose
	moved := to.Position().Sub(t.pose.Position()).Len() > rounding || math.Abs(geom.WrapAngle(to.Theta-t.pose.Theta)) > rounding || to.Level != t.pose.Level
	if moved && !j.events.kidnapping {
		j.fail(t.Name, "not teleported", fmt.Sprintf("the API, a reset or its controller's own pose put it at (%.2f, %.2f) at %.2f s; only start and kidnap may place it",
			to.X, to.Y, j.now()))
	}
	t.pose = to
}

// checkGoals fails the goals that the map rules out. Of those that a box or a door rules out
// it only warns, since a stack may move them through the API.
func (j *judge) checkGoals() {
	staysPut := func(thing *world.Thing) bool {
		opened := func(e Event) bool { return e.kind == "open" && e.target == thing.Name }
		return thing.Door.Sense == 0 && thing.Door.Period == 0 && !slices.ContainsFunc(j.scenario.Events, opened)
	}
	obstructions := map[string]world.Obstruction{} // by model
	for _, t := range j.tracks {
		starts := []geom.Pose{t.robot.Pose}
		for _, e := range j.scenario.Events {
			if e.kind == "kidnap" && e.target == t.Name {
				starts = append(starts, e.to)
			}
		}
		for i, goal := range t.Goals {
			if err := j.world.CheckGoal(t.robot, goal.Pose, goal.Tolerance, starts...); err != nil {
				j.fail(t.Name, t.goalName(i), err.Error())
				continue
			}
			if obstructions[t.robot.ModelName] == nil {
				obstructions[t.robot.ModelName] = j.world.Obstruction(t.robot, staysPut)
			}
			if problem := obstructions[t.robot.ModelName](goal.Pose, goal.Tolerance, starts...); problem != "" {
				slog.Warn("a goal is "+problem, "scenario", j.scenario.Name, "robot", t.Name, "goal", goal.Label)
			}
		}
	}
}

// now is the scenario's time, in seconds.
func (j *judge) now() float64 { return j.timeOf(j.world.Steps()) }

func (j *judge) timeOf(step int64) float64 { return float64(step-j.start) / (1 / world.Tick.Seconds()) }

// step looks at the world after a tick, and reports whether the run is over.
func (j *judge) step(w *world.World) (over bool) {
	now := j.now()
	j.measure()
	// The robots come first, since a kidnapping hides the tick's contact and pose.
	goalsOver, hasGoals := true, false
	for _, t := range j.tracks {
		if w.RobotNamed(t.Name) != t.robot {
			j.fail(t.Name, "controller", fmt.Sprintf("its robot was removed, or replaced by one of another model, at %.2f s; give a description to the scenario's world, not to the bridge", now))
			continue
		}
		if t.robot.Parked && !t.done() && (!t.Idle || len(t.Command) > 0) {
			j.fail(t.Name, "controller", fmt.Sprintf("its connection ended at %.2f s, or it missed --lockstep-deadline", now))
		}
		if t.power.wasRecharged(w, t.robot) {
			j.fail(t.Name, "charged by docks alone", fmt.Sprintf("the API or a reset raised its charge at %.2f s; only a dock and a charge event may", now))
		}
		t.watch(w, j.scenario, sighting{now, t.robot.Pose.X, t.robot.Pose.Y})
		if now >= 0 {
			t.guide(j, now)
		}
		next := len(t.arrivals)
		goalsOver = goalsOver && (next == len(t.Goals) && !t.awaitsEnd() || next < len(t.Goals) && now > t.Goals[next].By)
		hasGoals = hasGoals || len(t.Goals) > 0
	}
	j.events.step(w, now)
	for _, t := range j.tracks {
		t.power.settled = t.robot.Charge()
	}
	// With no goals to end it, or with a throughput to show, a run lasts its whole duration.
	return hasGoals && j.scenario.Traffic.TasksPerHour == nil && goalsOver && j.events.over(now) || now >= j.scenario.Duration || len(j.failures) > 0
}

func (j *judge) fail(robot, name, detail string) {
	j.failures = append(j.failures, Check{Robot: robot, Name: name, Detail: detail})
}

func (j *judge) note(robot, name, detail string) {
	j.notes = append(j.notes, Check{Robot: robot, Name: name, Passed: true, Detail: detail})
}

func (j *judge) label(kind, text string) {
	if j.mark != nil {
		j.mark(kind, text)
	}
}

// checks returns the verdicts, once the run is over.
func (j *judge) checks() []Check {
	if j.world.Steps() == 0 && len(j.failures) > 0 {
		return j.failures // time never started, so there is nothing else to judge
	}
	j.events.finish(j.world, j.now())
	checks := slices.Concat(j.failures, j.notes)
	for _, t := range j.tracks[:len(j.scenario.Robots)] {
		checks = append(checks, t.checks(j)...)
	}
	return slices.Concat(checks, j.fleetChecks(), j.trafficChecks())
}
