package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/rng"
)

const (
	// DefaultTolerance (m) is Nav2's own 0.25 m, and as much again for its error in localising.
	DefaultTolerance = 0.5
	// DefaultHeadingTolerance (rad) is likewise twice Nav2's.
	DefaultHeadingTolerance = 0.5
	// The bounds of a goal's tolerances, in m and rad.
	minTolerance, maxTolerance, minHeadingTolerance = 0.001, 10, 0.001

	// goalMargin (m) keeps patrol goals out of a costmap's inflation and of tight corners.
	goalMargin = 0.45
	// minTrip (m) is how far away a patrol goal should be.
	minTrip = 3
	// A robot has stopped when it has moved less than this (m/s, rad/s) for settleTicks.
	restingSpeed = 0.03
	settleTicks  = ticksPerSecond
	// restingShare of a tolerance each second is the most that counts as rest, so that
	// a robot that creeps through a tight goal does not reach it.
	restingShare = 0.2
	// minProgress is the share of a tolerance that counts as having come nearer.
	minProgress = 0.1
	// A goal is overdue once its robot has rested for repeatTicks. A patrol picks another after maxRepeats.
	repeatTicks = 8 * ticksPerSecond
	maxRepeats  = 3
)

// Tolerance says how near to a goal a robot must stop.
type Tolerance struct {
	// Distance is in metres. Zero means DefaultTolerance.
	Distance float64 `json:"distance,omitempty"`
	// Heading is in radians, to either side. Zero means that any heading will do.
	Heading float64 `json:"heading,omitempty"`
}

// NewTolerance checks the figures that a user gave; nil means none. The heading is judged
// if the goal has one.
func NewTolerance(distance, heading *float64, hasHeading bool) (t Tolerance, err error) {
	switch {
	case distance != nil && !(*distance >= minTolerance && *distance <= maxTolerance):
		return t, fmt.Errorf("a tolerance of %g is out of range; give %g to %d metres", *distance, minTolerance, maxTolerance)
	case heading != nil && !(*heading >= minHeadingTolerance && *heading <= 2*math.Pi):
		return t, fmt.Errorf("a heading_tolerance of %g is out of range; give from %g radians to a full turn", *heading, minHeadingTolerance)
	case heading != nil && !hasHeading:
		return t, errors.New("a heading_tolerance needs a heading; give the goal, or its place, a theta")
	case heading != nil:
		t.Heading = *heading
	case hasHeading:
		t.Heading = DefaultHeadingTolerance
	}
	if distance != nil {
		t.Distance = *distance
	}
	return t, nil
}

// Radius returns the tolerance in distance, in metres.
func (t Tolerance) Radius() float64 { return cmp.Or(t.Distance, DefaultTolerance) }

func (t Tolerance) validate() error {
	if !(t.Distance >= 0 && t.Distance <= maxTolerance && t.Heading >= 0 && t.Heading <= 2*math.Pi) {
		return fmt.Errorf("the tolerances of %g m and %g rad are out of range", t.Distance, t.Heading)
	}
	return nil
}

// Goal is where a robot has been told to go. It ends when the robot has driven there and stopped.
type Goal struct {
	Pose      geom.Pose `json:"pose"`
	Tolerance Tolerance `json:"tolerance,omitzero"`
	Resting   int       `json:"resting"` // ticks
	Repeats   int       `json:"repeats"`
	// From is where the robot got the goal, or was last put down, and Away whether it has been
	// beyond the tolerance in distance since. Neither is kept for loose goals.
	From geom.Pose `json:"from,omitzero"`
	Away bool      `json:"away,omitempty"`
}

// miss returns how far a pose is from the goal's position and heading, in tolerances: up to 1 is within.
func (g *Goal) miss(pose geom.Pose) (distance, heading float64) {
	if g.Tolerance.Heading > 0 {
		heading = math.Abs(geom.WrapAngle(g.Pose.Theta-pose.Theta)) / g.Tolerance.Heading
	}
	if pose.Level != g.Pose.Level {
		return math.Inf(1), heading
	}
	return g.Pose.Position().Sub(pose.Position()).Len() / g.Tolerance.Radius(), heading
}

// DroveTo reports whether a robot that is within the tolerances got there by itself. One that
// was within them from the start must have come nearer, in distance or in heading.
func (g *Goal) DroveTo(pose geom.Pose) bool {
	distance, heading := g.miss(pose)
	distanceBefore, headingBefore := g.miss(g.From)
	return g.Away || headingBefore > 1 || max(distanceBefore-distance, headingBefore-heading) >= minProgress
}

// Overdue reports whether to tell the robot again, since its stack may not have been listening.
func (g *Goal) Overdue() bool { return g.Resting >= repeatTicks }

// atRest reports whether a velocity is low enough for the goal's tolerances.
func (g *Goal) atRest(wheels geom.Twist) bool {
	speed := min(restingSpeed, geom.Mul(restingShare, g.Tolerance.Radius()))
	turnRate := min(restingSpeed, geom.Mul(restingShare, cmp.Or(g.Tolerance.Heading, math.Pi)))
	return wheels.Planar().Len() <= speed && math.Abs(wheels.Angular) <= turnRate
}

// SetGoal gives a robot a goal, or with no pose takes it away.
type SetGoal struct {
	Robot     int32      `json:"robot"`
	Pose      *geom.Pose `json:"pose"`
	Tolerance Tolerance  `json:"tolerance,omitzero"`
}

func (w *World) setGoal(r *Robot, request SetGoal) error {
	if request.Pose == nil {
		r.Goal = nil
		return nil
	}
	if r.Guided() {
		return fmt.Errorf("robot %q is a VDA 5050 vehicle, which takes no goals: send it an order", r.Name)
	}
	if err := cmp.Or(w.checkPlace(*request.Pose), request.Tolerance.validate()); err != nil {
		return err
	}
	w.giveGoal(r, *request.Pose, request.Tolerance)
	return nil
}

func (w *World) giveGoal(r *Robot, pose geom.Pose, tolerance Tolerance) {
	pose.Theta = geom.WrapAngle(pose.Theta)
	r.Goal = &Goal{Pose: pose, Tolerance: tolerance}
	w.restartApproach(r)
	w.notify(Event{Kind: GoalGiven, Robot: r})
}

// restartApproach forgets how a robot came to where it is, which then does not count towards its goal.
func (w *World) restartApproach(r *Robot) {
	if r.Goal != nil && !w.setup.LooseGoals {
		r.Goal.From, r.Goal.Away = r.Pose, false
	}
}

// patrols reports whether the world finds a robot's goals. A navigator wanders by patrolling.
func (w *World) patrols(r *Robot) bool {
	if r.navigator != nil {
		return (w.setup.Patrol || r.Wanders) && r.Pilot.Navigation.Dock == ""
	}
	return w.setup.Patrol && !r.Parked && !r.Wanders && !r.Guided()
}

// needsPatrol reports whether followGoal may pick or repeat the robot's goal in this tick.
// That looks at other robots and raises events, and so cannot run in parallel.
func (w *World) needsPatrol(r *Robot) bool {
	return w.patrols(r) && (r.Goal == nil || r.Goal.Resting+1 >= repeatTicks)
}

// followGoal notes a robot's arrival, and keeps a patrol going.
func (w *World) followGoal(r *Robot, query *collisionQuery) {
	patrols := w.patrols(r)
	goal := r.Goal
	if goal == nil {
		if patrols {
			w.pickGoal(r)
		}
		return
	}
	goal.Resting++
	if !goal.atRest(r.Wheels) || r.Pilot.Navigation != nil && r.Pilot.Navigation.Waits.Kind == pilot.ForLift {
		goal.Resting = 0
	}
	if !w.setup.LooseGoals && !goal.Away {
		distance, _ := goal.miss(r.Pose)
		goal.Away = distance > 1
	}
	switch {
	case goal.Resting >= settleTicks && w.standsAtGoal(r, query):
		r.Goal = nil
		r.GoalsReached++
	case !patrols || !goal.Overdue():
	case goal.Repeats == maxRepeats:
		r.Goal = nil
	default:
		goal.Resting = 0
		goal.Repeats++
		w.notify(Event{Kind: GoalGiven, Robot: r})
	}
}

func (w *World) standsAtGoal(r *Robot, query *collisionQuery) bool {
	if distance, heading := r.Goal.miss(r.Pose); distance > 1 || heading > 1 {
		return false
	}
	return w.setup.LooseGoals || r.Goal.DroveTo(r.Pose) && query.barrier(r, r.Goal.Pose.Position()) == nil
}

// pickGoal tries one random place in each tick, so that a full map costs little.
func (w *World) pickGoal(r *Robot) {
	if r.navigator != nil && w.pickNode(r) {
		return
	}
	spots := r.compiled.spots(r.compiled.goalSpots, r.Pose.Level)
	if len(spots) == 0 {
		return
	}
	key := w.random(r, rng.Goal)
	at := spots[key.Index(len(spots))]
	// Once a second a short trip will do, as a small map has no other.
	if trip := at.Sub(r.Pose.Position()).Len(); trip < 2*DefaultTolerance || trip < minTrip && w.tick%int64(ticksPerSecond) != 0 {
		return
	}
	if w.bodyOverlapping(r.collider.disc(at, r.compiled.boundingRadius+goalMargin), &r.collider) == nil && w.liftAt(at, r.Pose.Level) == nil {
		w.giveGoal(r, faceOpenFloor(r.compiled, at, r.Pose.Level, key), Tolerance{})
	}
}
