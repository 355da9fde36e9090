package world

import (
	"errors"
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

func TestAWandererReachesNearAndTightGoals(t *testing.T) {
	for _, request := range []SetGoal{
		{Pose: &geom.Pose{X: 3, Y: 1}},
		{Pose: &geom.Pose{X: -0.1, Y: 0.1}},
		{Pose: &geom.Pose{Theta: 0.3}, Tolerance: Tolerance{Heading: DefaultHeadingTolerance}},
		{Pose: &geom.Pose{X: -2, Y: 1, Theta: -2}, Tolerance: Tolerance{Distance: 0.01, Heading: 0.02}},
	} {
		w := newWorld(t, room(t), Setup{})
		r, err := w.AddRobot(AddRobot{Pose: &geom.Pose{}, Wanders: true})
		must(t, err)
		request.Robot = r.ID
		must(t, w.Apply(Input{SetGoal: &request}))
		for r.GoalsReached == 0 && w.Seconds() < 60 {
			w.Step()
		}
		off := math.Abs(geom.WrapAngle(request.Pose.Theta - r.Pose.Theta))
		if r.GoalsReached != 1 || request.Pose.Position().Sub(r.Pose.Position()).Len() > request.Tolerance.Radius() ||
			request.Tolerance.Heading > 0 && off > request.Tolerance.Heading {
			t.Errorf("%v, %v: %d reached, at %v", *request.Pose, request.Tolerance, r.GoalsReached, r.Pose)
		}
	}
}

func TestALooseGoalCountsByDistanceAlone(t *testing.T) {
	for loose, want := range map[bool]int{true: 1, false: 0} {
		w := newWorld(t, room(t, wall(0.3, -1, 0.3, 1, 0, 2)), Setup{LooseGoals: loose})
		r := addAt(t, w, "", 0, 0, 0)
		must(t, w.Apply(Input{SetGoal: &SetGoal{Robot: r.ID, Pose: &geom.Pose{X: 0.4}}}))
		if run(w, 2); r.GoalsReached != want {
			t.Errorf("loose %v: %d reached", loose, r.GoalsReached)
		}
	}
}

// A refusal must be certain, so real driving judges it: whichever slit the robot gets
// through must not be called too narrow, and one that is 10 cm too narrow must be.
func TestNoGoalThatARobotCanDriveToIsRefused(t *testing.T) {
	random := rng.NewKey(1, "slits")
	for i := range uint64(40) {
		key := random.With(i)
		half, turn := 0.15+0.1*key.With(1).Uniform(), 2*math.Pi*key.With(2).Uniform()
		centre := geom.Pose{X: key.With(3).Uniform(), Y: key.With(4).Uniform(), Theta: turn}
		side := func(from, to float64) []geom.Triangle {
			a, b := centre.Apply(geom.Vec2{Y: from}), centre.Apply(geom.Vec2{Y: to})
			return wall(float32(a.X), float32(a.Y), float32(b.X), float32(b.Y), 0, 2)
		}
		w := newWorld(t, roomOf(t, 2.5, side(half, 4.5), side(-half, -4.5)), Setup{})
		start, goal := centre.Apply(geom.Vec2{X: -1}), centre.Apply(geom.Vec2{X: 1})
		r := addAt(t, w, "", start.X, start.Y, turn)
		err := w.CheckGoal(r, geom.Pose{X: goal.X, Y: goal.Y}, Tolerance{}, r.Pose)
		passed := !hold(t, w, r, geom.Twist{Linear: 1}, 2)
		if passed && err != nil || half < r.compiled.boundingRadius-0.05 && !errors.Is(err, ErrBlocked) {
			t.Errorf("a slit of %.3f m at %v: the robot passes: %v; refusal: %v", 2*half, centre, passed, err)
		}
	}
}
