package physics

import (
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// Limits that keep the engine's arithmetic sound, far beyond anything in a match.
const (
	maxCoordinate = 1e4 // m, of a placement
	maxBallSpeed  = 500 // m/s along each axis, of a placed ball
	divergedSpeed = 1e4 // m/s or rad/s: the integration has diverged
)

// freeBody is the ball or a robot: a free body with its joints. It holds its own state
// between cycles, so that the state outlives the engine, which every join replaces.
type freeBody struct {
	positions, velocities, warmStart []float64
	firstPosition, firstVelocity     int  // in the engine's arrays
	moved                            bool // it was placed since it was last read
}

func newFreeBody(joints int) freeBody {
	return freeBody{
		positions:  make([]float64, freePositions+joints),
		velocities: make([]float64, freeVelocities+joints),
		warmStart:  make([]float64, freeVelocities+joints),
	}
}

// place sets the body at rest with its joints at zero, and returns the pose within the limits.
func (t *freeBody) place(pose space.Pose) space.Pose {
	clear(t.positions)
	clear(t.velocities)
	clear(t.warmStart)
	setClamped(t.positions, pose.Pos, maxCoordinate)
	copy(t.positions[3:], pose.Rot[:])
	t.moved = true
	return space.Pose{Pos: space.Vec(t.positions), Rot: pose.Rot}
}

func setClamped(into []float64, v geom.Vec3, bound float64) {
	into[0], into[1], into[2] = limit(v.X, bound), limit(v.Y, bound), limit(v.Z, bound)
}

func (t *freeBody) load(e *engine) {
	copy(e.positions[t.firstPosition:], t.positions)
	copy(e.velocities[t.firstVelocity:], t.velocities)
	copy(e.warmStart[t.firstVelocity:], t.warmStart)
}

// save takes the result of a step. A body that has diverged stops where it was instead.
func (t *freeBody) save(e *engine) {
	copy(t.velocities, e.velocities[t.firstVelocity:])
	if slices.ContainsFunc(t.velocities, func(v float64) bool { return !(math.Abs(v) < divergedSpeed) }) {
		clear(t.velocities)
		clear(t.warmStart)
		return
	}
	copy(t.positions, e.positions[t.firstPosition:])
	copy(t.warmStart, e.warmStart[t.firstVelocity:])
}

// Reading is what a robot's sensors, and other robots, perceive of it.
type Reading struct {
	Bodies         []space.Pose // in the world
	Gyro, Accel    geom.Vec3    // in the torso's frame
	Angles, Speeds []float64    // of the model's joints
	OnBall         []int        // the model's shapes that touch the ball
}

// Robot is a model in a world.
type Robot struct {
	Model  *robot.Model
	Motors []Motor // of the model's joints; the caller sets them
	Reading

	freeBody
	slots                             []int // each joint's place among the robot's hinges, which follow its bodies
	firstBody, firstGeom, firstSensor int
}

func newRobot(model *robot.Model) *Robot {
	joints := len(model.Joints)
	r := &Robot{Model: model, Motors: slices.Repeat([]Motor{restingMotor}, joints), freeBody: newFreeBody(joints), slots: make([]int, joints)}
	r.Bodies, r.Angles, r.Speeds = make([]space.Pose, len(model.Bodies)), make([]float64, joints), make([]float64, joints)
	for i, joint := range model.Joints {
		for _, other := range model.Joints {
			if other.Body < joint.Body {
				r.slots[i]++
			}
		}
	}
	return r
}

// Place sets the torso at pose, with all joint angles and velocities zero. Motor commands
// stay. Until the next Step or Refresh only the torso's reading follows.
func (r *Robot) Place(pose space.Pose) { r.Bodies[0], r.OnBall = r.place(pose), nil }

func (r *Robot) joint(i int) (angle, speed float64) {
	return r.positions[freePositions+r.slots[i]], r.velocities[freeVelocities+r.slots[i]]
}

func (r *Robot) drive(e *engine, limits Limits) {
	forces := e.forces[r.firstVelocity+freeVelocities:]
	for i, motor := range r.Motors {
		angle, speed := r.joint(i)
		forces[r.slots[i]] = motor.torque(&r.Model.Joints[i], limits, angle, speed)
	}
}

// read must come before save, so that joints are read at the same moment as the rest.
func (r *Robot) read(e *engine) {
	for i := range r.Bodies {
		r.Bodies[i] = e.pose(r.firstBody + i)
	}
	r.Gyro, r.Accel = space.Vec(e.sensors[r.firstSensor:]), space.Vec(e.sensors[r.firstSensor+3:])
	for i := range r.Angles {
		r.Angles[i], r.Speeds[i] = r.joint(i)
	}
	r.moved = false
}

func (a *arrays) pose(body int) space.Pose {
	return space.Pose{Pos: space.Vec(a.bodyPositions[3*body:]), Rot: spatial.Quat(a.bodyOrientations[4*body:])}
}
