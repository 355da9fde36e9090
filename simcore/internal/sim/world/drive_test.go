package world

import (
	"errors"
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

func TestLimitsOfSpeedAndAcceleration(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	flatOut := geom.Twist{Linear: 99, Lateral: 99, Angular: -99}
	hold(t, w, r, flatOut, 0.2)
	near(t, "speed after 0.2 s", r.Wheels.Linear, 0.5, 1e-9)
	near(t, "turn rate after 0.2 s", r.Wheels.Angular, -0.64, 1e-9)
	near(t, "felt acceleration", decode(t, r).Imu.LinearX, 2.5, 1e-5)
	hold(t, w, r, flatOut, 1)
	if want := (geom.Twist{Linear: 1, Angular: -2}); r.Wheels != want {
		t.Errorf("top velocity is %v, want %v", r.Wheels, want)
	}
}

func TestASteadyTurnIsAnExactCircle(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, -2, 0)
	command := geom.Twist{Linear: 1, Angular: 0.5}
	hold(t, w, r, command, 1)
	centre := r.Pose.Apply(geom.Vec2{Y: 2})
	hold(t, w, r, command, 60)
	near(t, "radius", r.Pose.Position().Sub(centre).Len(), 2, 1e-10)
	imu := decode(t, r).Imu
	near(t, "sideways acceleration", imu.LinearY, 0.5, 1e-6)
	near(t, "turn rate", imu.AngularZ, 0.5, 1e-6)
	if r.Odom != r.Pose {
		t.Errorf("without noise, odometry %v differs from the pose %v", r.Odom, r.Pose)
	}
}

func TestBrakesHalfASecondAfterTheLastCommand(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	must(t, w.Drive(r, geom.Twist{Linear: 1}))
	run(w, 0.5)
	near(t, "speed at 0.5 s", r.Wheels.Linear, 1, 1e-9)
	run(w, 1)
	near(t, "distance", r.Pose.X, 0.5, 1e-9) // 0.2 m speeding up, 0.1 m at speed, 0.2 m braking
	if !r.TimedOut() || r.Wheels != (geom.Twist{}) {
		t.Errorf("the robot still moves: %v", r.Wheels)
	}
}

func TestCommandsMustBeFinite(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	for _, command := range []geom.Twist{{Linear: math.NaN()}, {Angular: math.Inf(1)}, {Lateral: math.NaN()}} {
		if err := w.Drive(r, command); !errors.Is(err, ErrBadCommand) || !r.TimedOut() {
			t.Errorf("%v: error %v", command, err)
		}
	}
}

func TestOmniAndAckermann(t *testing.T) {
	w := newWorld(t, room(t), Setup{Models: mixedModels()})
	omni, car := addAt(t, w, "omni", -3, -3, 0), addAt(t, w, "car", 2, 2, 0)
	hold(t, w, omni, geom.Twist{Linear: 3, Lateral: 4}, 1)
	near(t, "omni's forward speed", omni.Wheels.Linear, 0.6, 1e-9)
	near(t, "omni's sideways travel", omni.Pose.Y, -3+0.8*0.8, 1e-9)

	hold(t, w, car, geom.Twist{Angular: 1}, 1)
	if car.Pose != car.Spawn {
		t.Errorf("a car turned on the spot, to %v", car.Pose)
	}
	hold(t, w, car, geom.Twist{Linear: -0.5, Angular: 2}, 2)
	near(t, "turn rate at full lock", car.Wheels.Angular, 1, 1e-9) // radius 0.5 m
}

func TestOdometryDriftsBySeed(t *testing.T) {
	drift := func(seed uint64) float64 {
		w := newWorld(t, room(t), Setup{Seed: seed, Noise: true})
		r := addAt(t, w, "", 0, -2, 0)
		hold(t, w, r, geom.Twist{Linear: 1, Angular: 0.5}, 20)
		return r.Odom.Position().Sub(r.Pose.Position()).Len()
	}
	first, again, other := drift(1), drift(1), drift(2)
	if first != again || first == other || first < 0.001 || first > 0.5 {
		t.Errorf("drift after 20 m: %v, with the same seed %v, with another %v", first, again, other)
	}
}

func TestFaults(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	must(t, w.Apply(Input{SetFaults: &SetFaults{Robot: r.ID, Faults: Faults{LidarOff: true, Slip: 0.25, Delay: 0.3}}}))
	must(t, w.Drive(r, geom.Twist{Linear: 1}))
	run(w, 0.3)
	near(t, "travel during the delay", r.Pose.X, 0, 0)
	w.Step()
	near(t, "speed just after it", r.Wheels.Linear, 0.025, 1e-12)
	run(w, 2)
	near(t, "odometry", r.Odom.X, 0.5, 1e-9)
	near(t, "true travel", r.Pose.X, 0.375, 1e-9)
	if w.Totals().Scans != 0 {
		t.Errorf("%d scans from a lidar that is off", w.Totals().Scans)
	}
}
