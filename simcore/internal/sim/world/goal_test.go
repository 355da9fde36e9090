package world

import (
	"errors"
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/scene"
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
		w := newWorld(t, room(t, side(half, 9), side(-half, -9)), Setup{})
		start, goal := centre.Apply(geom.Vec2{X: -1}), centre.Apply(geom.Vec2{X: 1})
		r := addAt(t, w, "", start.X, start.Y, turn)
		err := w.CheckGoal(r, geom.Pose{X: goal.X, Y: goal.Y}, Tolerance{}, start)
		passed := !hold(t, w, r, geom.Twist{Linear: 1}, 2)
		if passed && err != nil || half < r.compiled.boundingRadius-0.05 && !errors.Is(err, ErrBlocked) {
			t.Errorf("a slit of %.3f m at %v: the robot passes: %v; refusal: %v", 2*half, centre, passed, err)
		}
	}
}

func TestTheFloorsEdgeStopsARobot(t *testing.T) {
	floors := func(gap float64) *scene.Map {
		m, err := scene.FromTriangles("floors", append(block(-5, -5, -0.1, 2, 5, 0), block(2+gap, -5, -0.1, 9, 5, 0)...))
		must(t, err)
		return m
	}
	for _, c := range []struct {
		gap     float64
		endless bool
		stopsAt float64
	}{{3, false, 2}, {0.8, false, 2}, {0.3, false, 9}, {0.01, false, 9}, {3, true, math.NaN()}} {
		w := newWorld(t, floors(c.gap), Setup{EndlessFloor: c.endless})
		r := addAt(t, w, "", 0, 0, 0.05)
		contact := hold(t, w, r, geom.Twist{Linear: 1}, 12)
		if c.endless {
			if contact || r.Pose.X < 11 {
				t.Errorf("an endless floor stopped it at %v", r.Pose)
			}
			continue
		}
		near(t, "where it stops", r.Pose.X, c.stopsAt, 0.07)
		if r.Obstacle() != "the edge of the floor" {
			t.Errorf("gap %g: it hit %q", c.gap, r.Obstacle())
		}
		if hold(t, w, r, geom.Twist{Linear: -1}, 1); r.Pose.X > c.stopsAt-0.5 {
			t.Errorf("gap %g: it cannot back away from %v", c.gap, r.Pose)
		}
	}
}

func TestARugInAModelOfWallsIsNoIsland(t *testing.T) {
	triangles := block(-1, -1, -0.01, 1, 1, 0)
	triangles = append(append(triangles, wall(-8, -8, 8, -8, 0, 2)...), wall(-8, 8, 8, 8, 0, 2)...)
	m, err := scene.FromTriangles("rug", triangles)
	must(t, err)
	m.Floor = 0
	w := newWorld(t, m, Setup{})
	if r := addAt(t, w, "", 0, 0, 0); hold(t, w, r, geom.Twist{Linear: 1}, 4) {
		t.Errorf("it stopped at %v", r.Pose)
	}
}
