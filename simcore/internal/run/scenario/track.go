package scenario

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// track is what has been seen of one robot.
type track struct {
	*Robot
	robot    *world.Robot
	pose     geom.Pose // after the latest tick or teleport
	arrivals []float64
	sent     bool // its current goal
	reached  int  // the world's count, when that goal was sent
	late     bool // for that goal

	collided  *sighting
	obstacle  string    // what it hit then
	strayed   *sighting // off the known floor
	nearest   sighting
	clearance float64
	entered   map[string]sighting
	power     power
}

func newTrack(spec *Robot, r *world.Robot) *track {
	return &track{Robot: spec, robot: r, pose: r.Pose, clearance: math.Inf(1), entered: map[string]sighting{}, power: power{least: math.Inf(1), settled: r.Charge()}}
}

type sighting struct{ time, x, y float64 }

func (s sighting) String() string { return fmt.Sprintf("at %.2f s, at (%.2f, %.2f)", s.time, s.x, s.y) }

func (t *track) watch(w *world.World, s *Scenario, here sighting) {
	t.pose = t.robot.Pose
	t.power.watch(w, t.robot, here)
	if t.robot.Collisions > 0 && t.collided == nil {
		t.collided, t.obstacle = new(here), t.robot.Obstacle()
	}
	if t.strayed == nil && t.robot.OffKnownFloor() {
		t.strayed = new(here)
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

// guide notes an arrival, and keeps the robot's next goal before it.
func (t *track) guide(j *judge, now float64) {
	if t.sent && t.robot.GoalsReached > t.reached {
		j.label("goal", t.Name+" reaches "+t.goalName(len(t.arrivals)))
		t.arrivals, t.sent, t.late = append(t.arrivals, now), false, false
	}
	next := len(t.arrivals)
	if next == len(t.Goals) {
		return
	}
	goal, current := t.Goals[next], t.robot.Goal
	if !t.sent {
		j.label("goal", t.Name+" is given "+t.goalName(next))
	}
	if now > goal.By && !t.late {
		t.late = true
		j.label("goal", t.Name+" misses "+t.goalName(next))
	}
	// A goal that someone else gave meanwhile must not count as this one.
	if !t.sent || !goal.is(current) || current.Overdue() {
		err := j.world.Apply(world.Input{SetGoal: &world.SetGoal{Robot: t.robot.ID, Pose: &goal.Pose, Tolerance: goal.Tolerance}})
		t.sent, t.reached = err == nil, t.robot.GoalsReached
	}
}

func (g *Goal) is(given *world.Goal) bool {
	pose := g.Pose
	pose.Theta = geom.WrapAngle(pose.Theta)
	return given != nil && given.Pose == pose && given.Tolerance == g.Tolerance
}

func (t *track) goalName(i int) string {
	return fmt.Sprintf("goal %d: %s by %g s", i+1, t.Goals[i].Label, t.Goals[i].By)
}

func (t *track) checks(j *judge) (checks []Check) {
	w := j.world
	add := func(passed bool, name, detail string) { checks = append(checks, Check{t.Name, name, passed, detail}) }
	if passed, detail := t.judgeCommands(j); detail != "" {
		add(passed, "controller", detail)
	}
	for i, goal := range t.Goals {
		switch next := len(t.arrivals); {
		case i < next:
			add(t.arrivals[i] <= goal.By, t.goalName(i), fmt.Sprintf("reached at %.2f s", t.arrivals[i]))
		case i > next:
			add(false, t.goalName(i), fmt.Sprintf("never came up, since goal %d was not reached", next+1))
		case !t.sent:
			add(false, t.goalName(i), "never came up, since the run ended first")
		default:
			add(false, t.goalName(i), "not reached; "+t.explainMiss(w, goal)+t.explainWait())
		}
	}
	if t.Expect.NoCollision && t.collided == nil {
		add(true, "no collision", "")
	} else if t.Expect.NoCollision {
		add(false, "no collision", fmt.Sprintf("%d, the first %v, with %s", t.robot.Collisions, *t.collided, t.obstacle))
	}
	if t.Expect.KnownFloor && t.strayed != nil {
		add(false, "on the known floor", fmt.Sprintf(`it drove onto the map's unknown cells %v; say "known_floor: false" if that is meant`, *t.strayed))
	}
	if least := t.Expect.MinClearance; least > 0 {
		detail := fmt.Sprintf("%.2f m %v", t.clearance, t.nearest)
		if t.clearance >= least+1 {
			detail = fmt.Sprintf("over %g m", least+1)
		}
		add(t.clearance >= least, fmt.Sprintf("clearance of %g m", least), detail)
	}
	t.checkPower(add)
	for _, zone := range t.Expect.NeverEnter {
		if first, entered := t.entered[zone]; entered {
			add(false, "never in "+zone, "entered "+first.String())
		} else {
			add(true, "never in "+zone, "")
		}
	}
	return checks
}

// silence (s) is how long commands must have stopped for a controller to count as quiet.
const silence = 2

// judgeCommands looks for a stack that never worked. With no detail there is nothing to report.
func (t *track) judgeCommands(j *judge) (passed bool, detail string) {
	const advice = `: see its controller's output, or say "idle: true" if that is meant`
	commands := t.robot.Commands()
	latest := j.timeOf(commands.Latest)
	quiet := j.now()-latest > silence
	switch {
	case t.Idle && commands.Motion:
		return false, "the robot is meant to be idle, but was told to move"
	case t.Idle, t.Fleet:
	case !commands.Any:
		return false, "the robot was never commanded" + advice
	case quiet && !commands.Motion:
		return false, fmt.Sprintf("the robot was never told to move, and its commands stopped at %.2f s", latest) + advice
	case quiet && len(t.Goals) == 0 && t.Expect.Docked == "":
		return true, fmt.Sprintf("its commands stopped at %.2f s; only a goal can show whether its work was done", latest)
	}
	return true, ""
}

func (t *track) done() bool {
	return len(t.Goals) > 0 && len(t.arrivals) == len(t.Goals) && !t.awaitsEnd()
}

// explainWait returns a clause on what holds up a built-in robot, or "".
func (t *track) explainWait() string {
	if waits := t.robot.Status().Waits; waits.Kind != "" {
		return "; " + waits.Describe()
	}
	return ""
}

// explainMiss says where the robot ended, and why that did not count.
func (t *track) explainMiss(w *world.World, goal Goal) string {
	r, at := t.robot, goal.Pose.Position()
	distance, turn := at.Sub(r.Pose.Position()).Len(), math.Abs(geom.WrapAngle(goal.Pose.Theta-r.Pose.Theta))
	ended := fmt.Sprintf("ended %.2f m away", distance)
	if distance < 0.1 {
		ended = fmt.Sprintf("ended %.3f m away", distance)
	}
	if r.Pose.Level != goal.Pose.Level {
		return fmt.Sprintf("ended at (%.2f, %.2f) on level %d, and the goal is on level %d", r.Pose.X, r.Pose.Y, r.Pose.Level, goal.Pose.Level)
	}
	if distance > goal.Tolerance.Radius() {
		ended += fmt.Sprintf(", with a tolerance of %g m", goal.Tolerance.Radius())
		obstruction := w.Obstruction(r, func(*world.Thing) bool { return true })
		if problem := obstruction(goal.Pose, goal.Tolerance, r.Pose); problem != "" {
			ended += "; the goal is " + problem
		}
		return ended
	}
	const degrees = 180 / math.Pi
	switch barrier := w.Barrier(r, at); {
	case goal.Tolerance.Heading > 0 && turn > goal.Tolerance.Heading:
		return fmt.Sprintf("%s, but %.1f degrees off its heading, with a tolerance of %.1f", ended, turn*degrees, goal.Tolerance.Heading*degrees)
	case barrier != "":
		return fmt.Sprintf("%s, but with %s in between", ended, barrier)
	case r.Goal != nil && !r.Goal.DroveTo(r.Pose):
		return ended + ", but did not drive there: it was about that near when it got the goal or was last put down"
	}
	return ended + ", but had not stood still there for a second"
}
