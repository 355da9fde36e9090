package navigator_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/run/navigator"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const degree = math.Pi / 180

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func preset(name string) *model.Model {
	presets := model.Presets()
	return presets[slices.IndexFunc(presets, func(m *model.Model) bool { return m.Name == name })]
}

// trial is a navigator that drives a robot with noisy sensors, in a room whose walls are 4 m from the origin.
type trial struct {
	*world.World
	robot     *world.Robot
	navigator *navigator.Navigator
}

// room is shared, since finding its ground takes longer than most trials.
var room = sync.OnceValue(func() *site.Site {
	var triangles []geom.Triangle
	for _, b := range [][6]float64{{-4, -4, -0.1, 4, 4, 0}, {-4.1, -4.1, 0, 4.1, -4, 2}, {-4.1, 4, 0, 4.1, 4.1, 2}, {-4.1, -4, 0, -4, 4, 2}, {4, -4, 0, 4.1, 4, 2}} {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, geom.Vec3{X: b[3], Y: b[4], Z: b[5]})
	}
	m, err := floorplan.NewMap("room", triangles)
	must(err)
	return site.New(m)
})

func newTrial(m *model.Model, start geom.Pose) *trial {
	w, err := world.New(room(), world.Setup{Seed: 1, Noise: true, Models: []*model.Model{m}}, 1)
	must(err)
	robot, err := w.AddRobot(world.AddRobot{Pose: &start})
	must(err)
	robot.Listen = world.ListenToSensors | world.ListenToTruth
	n, err := navigator.New(m.Proto(), w.Site().Terrain(site.BodyOf(m)).Level(0).Grid(0))
	must(err)
	return &trial{w, robot, n}
}

func (r *trial) putBox(x, y, length, width float64) {
	must(r.Apply(world.Input{PutBox: &world.PutBox{Name: "box", Body: model.Box(length, width, 1), Pose: geom.Pose{X: x, Y: y}}}))
}

// drive runs until the robot has stood still for four seconds, which is longer than a wait for a new plan.
func (r *trial) drive(goal geom.Pose) {
	r.navigator.SetGoal(goal)
	for periods, resting := 0, 0; resting < 4*navigator.ControlRate && periods < 120*navigator.ControlRate; periods++ {
		command := r.navigator.Steer(r.Seconds())
		must(r.Drive(r.robot, geom.Twist{Linear: float64(command.Linear), Lateral: float64(command.Lateral), Angular: float64(command.Angular)}))
		for range 100 / navigator.ControlRate {
			r.Step()
			var packet simproto.SensorPacket
			must(proto.Unmarshal(r.robot.Packet, &packet))
			r.navigator.Sense(&packet)
		}
		resting++
		if r.robot.Wheels != (geom.Twist{}) {
			resting = 0
		}
	}
}

func (r *trial) reach(t *testing.T, goal geom.Pose) {
	t.Helper()
	from := r.robot.Pose
	r.drive(goal)
	at := r.robot.Pose
	if math.Hypot(at.X-goal.X, at.Y-goal.Y) > 0.005 || math.Abs(geom.WrapAngle(at.Theta-goal.Theta)) > 0.5*degree ||
		r.robot.Collisions > 0 || r.robot.Wheels != (geom.Twist{}) {
		t.Fatalf("from %v to %v: it ends at %v with speed %v, after %d collisions", from, goal, at, r.robot.Wheels, r.robot.Collisions)
	}
}

var turningModels = []string{"default", "omni", "turtlebot3_burger", "turtlebot3_waffle", "turtlebot4"}

func TestItEndsOnTheExactPoseOfGoalsFarAndNear(t *testing.T) {
	sluggish, seldom := model.Default(), model.Default()
	sluggish.Name, sluggish.Drive.MaxAcceleration, sluggish.Drive.MaxTurnAcceleration = "sluggish", 0.2, 0.5
	seldom.Name, seldom.Odometry.Rate = "seldom", 4
	models := []*model.Model{sluggish, seldom}
	for _, name := range turningModels {
		models = append(models, preset(name))
	}
	for _, m := range models {
		t.Run(m.Name, func(t *testing.T) {
			r, random := newTrial(m, geom.Pose{}), rand.New(rand.NewPCG(1, 2))
			defer r.Close()
			for range 3 {
				goal := geom.Pose{X: 5*random.Float64() - 2.5, Y: 5*random.Float64() - 2.5}
				for _, distance := range []float64{0, 0, 0.008, 0.03, 0.1, 0.3} {
					sin, cos := math.Sincos(7 * random.Float64())
					goal = geom.Pose{X: goal.X + distance*cos, Y: goal.Y + distance*sin, Theta: 7 * random.Float64()}
					r.reach(t, goal)
				}
			}
		})
	}
}

func TestItEndsOnTheGoalWithLateCommandsAndSlip(t *testing.T) {
	r := newTrial(model.Default(), geom.Pose{})
	defer r.Close()
	must(r.Apply(world.Input{SetFaults: &world.SetFaults{Robot: r.robot.ID, Faults: world.Faults{Delay: 0.2, Slip: 0.2}}}))
	r.reach(t, geom.Pose{X: 2, Y: 1, Theta: -2})
	r.reach(t, geom.Pose{X: 2, Y: 1.04, Theta: 1})
}

func TestItDocksCloseToWallsAndBoxesAndLeavesAgain(t *testing.T) {
	const gap = 0.06
	for _, name := range turningModels {
		t.Run(name, func(t *testing.T) {
			m := preset(name)
			front, back, side := m.Body.Radius, m.Body.Radius, m.Body.Radius
			for _, corner := range m.Body.Polygon {
				front, back, side = max(front, corner.X), max(back, -corner.X), max(side, corner.Y)
			}
			r := newTrial(m, geom.Pose{X: 2})
			defer r.Close()
			r.putBox(0, 0, 1, 1)
			r.reach(t, geom.Pose{X: 4 - front - gap, Y: 1})
			r.reach(t, geom.Pose{X: 4 - front - gap - 0.02, Y: 1})
			r.reach(t, geom.Pose{X: 4 - back - gap, Y: -1, Theta: math.Pi})
			r.reach(t, geom.Pose{X: 0.5 + front + gap, Theta: math.Pi})
			r.reach(t, geom.Pose{X: 4 - side - 2*gap, Theta: math.Pi / 2})
			r.reach(t, geom.Pose{X: 2, Y: 2})
		})
	}
}

func TestItTouchesNothingForAGoalWhereItDoesNotFit(t *testing.T) {
	for _, goal := range []geom.Pose{{X: 3.85}, {X: 0.65}, {X: 0.3}, {X: 6}} {
		r := newTrial(model.Default(), geom.Pose{X: 0.85})
		r.putBox(0, 0, 1, 1)
		r.drive(goal)
		if r.robot.Collisions > 0 {
			t.Errorf("it hit something at %v, on its way to %v", r.robot.Pose, goal)
		}
		r.Close()
	}
}

// The box is off to one side, so a scan that is mirrored or turned puts it in the wrong place.
func TestItSteersRoundABoxWithAnyMount(t *testing.T) {
	for _, mount := range []model.Mount{
		{Z: 0.2},
		{Z: 0.2, Roll: math.Pi},
		{Z: 0.2, Pitch: math.Pi},
		{X: 0.15, Y: -0.1, Z: 0.2, Roll: math.Pi, Yaw: 70 * degree},
		{Z: 0.35, Pitch: 10 * degree},
		{Z: 0.1, Pitch: -8 * degree},
		{X: -0.1, Z: 0.3, Roll: 188 * degree, Pitch: 3 * degree, Yaw: 90 * degree},
		{Z: 0.8},
	} {
		t.Run(fmt.Sprintf("%.2f", mount), func(t *testing.T) {
			m := model.Default()
			m.Lidars[0].Mount = mount
			r := newTrial(m, geom.Pose{X: -3})
			defer r.Close()
			r.putBox(0, 0.9, 0.6, 2.6)
			r.reach(t, geom.Pose{X: 3, Theta: 1})
			if r.Seconds() > 25 {
				t.Errorf("it took %.0f s", r.Seconds())
			}
		})
	}
}

func TestItForgetsABoxThatHasGone(t *testing.T) {
	for _, roll := range []float64{0, math.Pi} {
		m := model.Default()
		m.Lidars[0].Mount.Roll, m.Lidars[0].FieldOfView = roll, math.Pi
		r := newTrial(m, geom.Pose{X: -3})
		r.putBox(0, 2, 0.2, 0.2)
		r.drive(r.robot.Pose)
		must(r.Apply(world.Input{RemoveThing: &world.RemoveThing{Name: "box"}}))
		r.reach(t, geom.Pose{Y: 2})
		r.Close()
	}
}

func TestItRefusesRobotsThatItCannotDrive(t *testing.T) {
	blind := model.Default()
	blind.Lidars = nil
	for _, m := range []*model.Model{preset("car"), blind} {
		if _, err := navigator.New(m.Proto(), nil); err == nil {
			t.Errorf("it takes %s", m.Name)
		}
	}
}
