//go:build mujoco

package physics

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

func newWorld(t testing.TB) *World {
	field, _ := rules.FindField("fifa")
	w, err := New(field, LimitSum)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func run(t testing.TB, w *World, cycles int) {
	t.Helper()
	for range cycles {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

// standing adds a robot that holds its joints at zero.
func standing(w *World, name string, x, y float64) *Robot {
	model := robot.Find(name)
	r := w.Add(model, model.Standing(geom.Pose{X: x, Y: y}))
	for i := range r.Motors {
		r.Motors[i] = Motor{KP: 150, KD: 1}
	}
	return r
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.5f, want %v", what, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is off by more than %v", what, tolerance)
	}
}

// The expected figures in the next three tests were measured on RCSSServerMJ 0.2.0.
func TestBallRollsAsFarAsOnTheLeaguesServer(t *testing.T) {
	for speed, want := range map[float64]float64{2: 2.06, 5: 9.74, 10: 23.04} {
		w := newWorld(t)
		w.PlaceBall(geom.Vec3{Z: rules.BallRadius}, geom.Vec3{X: speed})
		run(t, w, 1000)
		near(t, fmt.Sprintf("roll at %v m/s", speed), w.Ball.Pos.X, want, 0.005)
	}
}

func TestBallBouncesAsHighAsOnTheLeaguesServer(t *testing.T) {
	w := newWorld(t)
	w.PlaceBall(geom.Vec3{Z: 1 + rules.BallRadius}, geom.Vec3{})
	run(t, w, 25)
	peak := 0.0
	for range 30 {
		run(t, w, 1)
		peak = max(peak, w.Ball.Pos.Z-rules.BallRadius)
	}
	near(t, "rebound", peak, 0.395, 0.001)
}

func TestT1StandsAsOnTheLeaguesServer(t *testing.T) {
	w := newWorld(t)
	w.PlaceBall(geom.Vec3{X: 5, Z: rules.BallRadius}, geom.Vec3{})
	r := standing(w, "T1", 0, 0)
	run(t, w, 250)
	near(t, "torso x", r.Bodies[0].Pos.X, 0.0133, 0.0001)
	near(t, "torso z", r.Bodies[0].Pos.Z, 0.6662, 0.0001)
	near(t, "acceleration", r.Accel.Z, 9.81, 0.02)
}

// MuJoCo's own servos, with gear and limits, judge the PD law.
func TestMotorsEqualMuJoCosActuators(t *testing.T) {
	for _, model := range robot.Models() {
		w := newWorld(t)
		r := w.Add(model, space.Pose{Pos: geom.Vec3{X: 3, Z: 0.8}, Rot: spatial.Quat{1, 0.5, 0.3, 0}.Unit()})
		mjcf, actuators := describeRobot(model), ""
		for i, joint := range model.Joints {
			r.Motors[i] = Motor{KP: 0.002, KD: 0.001}
			if joint.Gear == 1 {
				r.Motors[i] = Motor{KP: 400, KD: 0.1}
			}
			r.velocities[freeVelocities+r.slots[i]] = float64(9 - i)
			before, after, _ := strings.Cut(mjcf, fmt.Sprintf(`<body name="%d"`, joint.Body))
			named := fmt.Sprintf(`<joint name="j%d" actuatorfrcrange="%v %v" `, i, 0-joint.TorqueLimit, joint.TorqueLimit)
			mjcf = before + fmt.Sprintf(`<body name="%d"`, joint.Body) + strings.Replace(after, "<joint ", named, 1)
			shared := fmt.Sprintf(`joint="j%d" gear="%v" forcerange="%v %v"`, i, joint.Gear, 0-joint.TermLimit, joint.TermLimit)
			actuators += fmt.Sprintf(`<position %s kp="%v"/><velocity %s kv="%v"/>`, shared, r.Motors[i].KP, shared, r.Motors[i].KD)
		}
		judge, err := compile(describeField(w.field), []string{strings.Replace(mjcf, "<sensor>", "<actuator>"+actuators+"</actuator><sensor>", 1)})
		if err != nil {
			t.Fatal(err)
		}
		if err := w.rebuild(); err != nil {
			t.Fatal(err)
		}
		w.ball.load(judge)
		r.load(judge)
		run(t, w, 15)
		for range 15 * substeps {
			if err := judge.step(false); err != nil {
				t.Fatal(err)
			}
		}
		for i, want := range judge.positions[freePositions:] {
			if math.Abs(r.positions[i]-want) > 1e-8 {
				t.Errorf("%s: coordinate %d is %v, and %v with actuators", model.Name, i, r.positions[i], want)
			}
		}
		judge.close()
	}
}

func TestEveryModelCanTouchTheBall(t *testing.T) {
	w := newWorld(t)
	var robots []*Robot
	for i, model := range robot.Models() {
		robots = append(robots, standing(w, model.Name, 0, 5*float64(i)))
	}
	for _, r := range robots {
		r.Place(space.At(10, 0, 2))
		shape := len(r.Model.Shapes) - 1
		if err := w.Refresh(); err != nil {
			t.Fatal(err)
		}
		w.PlaceBall(r.Model.Shapes[shape].On(r.Bodies).Pos.Sub(geom.Vec3{Z: 0.06}), geom.Vec3{})
		w.load()
		if err := w.engine.forward(); err != nil {
			t.Fatal(err)
		}
		w.read()
		for _, other := range robots {
			if slices.Contains(other.OnBall, shape) != (other == r) {
				t.Errorf("the ball is under the %s's last shape, and the %s touches it with %v", r.Model.Name, other.Model.Name, other.OnBall)
			}
		}
		r.Place(space.At(-10, 0, 2))
	}
}

func TestJoinsAndDeparturesDisturbNobody(t *testing.T) {
	calm, busy := newWorld(t), newWorld(t)
	leaver := standing(busy, "K1", -9, 0)
	alone, among := standing(calm, "T1", 3, 0), standing(busy, "T1", 3, 0)
	for cycle := range 40 {
		alone.Motors[3].Angle, among.Motors[3].Angle = -1, -1
		if cycle%10 == 5 {
			busy.Remove(leaver)
			leaver = standing(busy, "T1", -9, 0)
			if err := busy.Refresh(); err != nil {
				t.Fatal(err)
			}
		}
		run(t, calm, 1)
		run(t, busy, 1)
	}
	// The solver's stopping rule scales with the size of the world, so the last digits differ.
	for i := range alone.positions {
		if math.Abs(alone.positions[i]-among.positions[i]) > 1e-6 {
			t.Errorf("coordinate %d is %v, and %v with others coming and going", i, alone.positions[i], among.positions[i])
		}
	}
}

func TestAbsurdCommandsHarmOnlyTheirRobot(t *testing.T) {
	w := newWorld(t)
	bystander := standing(w, "T1", 3, 0)
	for i, model := range robot.Models() {
		r := w.Add(model, space.At(-1e300, 1e300*float64(i-1), 0))
		for j := range r.Motors {
			r.Motors[j] = Motor{Angle: 1e300, Speed: 1e300 * float64(j%3-1), KP: 1e300, KD: -1e300, FeedTorque: 1e300}
		}
	}
	w.Add(robot.Find("K1"), space.At(20, 0, -1e4))
	w.PlaceBall(geom.Vec3{X: -20, Z: -1e300}, geom.Vec3{X: -1e300})
	run(t, w, 100)
	near(t, "the bystander's height", bystander.Bodies[0].Pos.Z, 0.666, 0.002)
	for _, r := range w.robots {
		if distance := r.Bodies[0].Pos.Len() + w.Ball.Pos.Len(); !(distance < 1e6) {
			t.Errorf("the %s is at %v and the ball at %v", r.Model.Name, r.Bodies[0].Pos, w.Ball.Pos)
		}
	}
}

func TestNetsStopTheBall(t *testing.T) {
	w := newWorld(t)
	w.PlaceBall(geom.Vec3{X: 52, Z: 1}, geom.Vec3{X: 8})
	for range 50 {
		run(t, w, 1)
		if w.Ball.Pos.X > 52.5+1.6 {
			t.Fatalf("the ball went through the net, to %v", w.Ball.Pos)
		}
	}
}

func fullField(b *testing.B, spacing float64) *World {
	w := newWorld(b)
	for n := range 22 {
		standing(w, "T1", 1+spacing*float64(n%6), spacing*float64(n/6))
	}
	return w
}

func BenchmarkStep22(b *testing.B) {
	w := fullField(b, 3)
	run(b, w, 20)
	for b.Loop() {
		run(b, w, 1)
	}
}

// BenchmarkPile22 is the worst case: a cycle in which everybody beams to one spot.
func BenchmarkPile22(b *testing.B) {
	w := fullField(b, 0)
	for b.Loop() {
		for _, r := range w.robots {
			r.Place(r.Model.Standing(geom.Pose{X: 1}))
		}
		run(b, w, 1)
	}
}

func BenchmarkJoin22(b *testing.B) {
	w := fullField(b, 3)
	for b.Loop() {
		w.Remove(w.robots[21])
		standing(w, "T1", -5, 0)
		if err := w.Refresh(); err != nil {
			b.Fatal(err)
		}
	}
}
