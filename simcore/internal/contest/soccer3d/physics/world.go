// Package physics moves the ball and the robots with MuJoCo. It builds without the
// library, and then only says how to get it; the build tag is mujoco.
package physics

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

const (
	substeps = 4
	substep  = rules.Cycle / substeps
)

// World is a field with a ball and robots. It belongs to one goroutine.
//
// Readings are taken at the start of a cycle's last substep, 5 ms before its end, as
// on the league's server. Learned gaits depend on that delay.
type World struct {
	Ball space.Pose // a reading

	field    rules.Field
	limits   Limits
	ball     freeBody
	robots   []*Robot
	engine   *engine
	outdated bool // the engine's model has other robots
}

// New returns a world with the ball on the centre spot. Close frees it.
func New(field rules.Field, limits Limits) (*World, error) {
	w := &World{field: field, limits: limits, ball: newFreeBody(0), outdated: true}
	w.PlaceBall(geom.Vec3{Z: rules.BallRadius}, geom.Vec3{})
	if err := w.rebuild(); err != nil {
		return nil, err
	}
	return w, nil
}

// Close frees the engine.
func (w *World) Close() {
	if w.engine != nil {
		w.engine.close()
		w.engine, w.outdated = nil, true
	}
}

// Add sets a new robot down. It has readings after the next Step or Refresh.
func (w *World) Add(model *robot.Model, at space.Pose) *Robot {
	r := newRobot(model)
	r.Place(at)
	w.robots, w.outdated = append(w.robots, r), true
	return r
}

// Remove takes a robot out.
func (w *World) Remove(r *Robot) {
	w.robots, w.outdated = slices.DeleteFunc(w.robots, func(other *Robot) bool { return other == r }), true
}

// PlaceBall sets the ball's position and velocity, without spin.
func (w *World) PlaceBall(pos, velocity geom.Vec3) {
	w.Ball = w.ball.place(space.Pose{Pos: pos, Rot: spatial.IdentityQuat})
	setClamped(w.ball.velocities, velocity, maxBallSpeed)
}

// Step advances by one cycle.
func (w *World) Step() error {
	if err := w.rebuild(); err != nil {
		return err
	}
	for n := 1; n <= substeps; n++ {
		w.load()
		if err := w.engine.step(n == substeps); err != nil {
			return err
		}
		if n == substeps {
			w.read()
		}
		w.ball.save(w.engine)
		for _, r := range w.robots {
			r.save(w.engine)
		}
	}
	return nil
}

// Refresh gives readings to the robots that were added or placed since the last Step.
// It changes nothing else.
func (w *World) Refresh() error {
	if !slices.ContainsFunc(w.robots, func(r *Robot) bool { return r.moved }) {
		return nil
	}
	if err := w.rebuild(); err != nil {
		return err
	}
	w.load()
	if err := w.engine.forward(); err != nil {
		return err
	}
	for _, r := range w.robots {
		if r.moved {
			r.read(w.engine)
		}
	}
	return nil
}

// WriteState writes the positions, velocities and motor commands, for hashing.
func (w *World) WriteState(to io.Writer) {
	buffer := w.ball.appendState(nil)
	for _, r := range w.robots {
		buffer = r.appendState(buffer)
		for _, m := range r.Motors {
			buffer = appendFloats(buffer, m.Angle, m.Speed, m.KP, m.KD, m.FeedTorque)
		}
	}
	_, _ = to.Write(buffer) // writing to a hash never fails
}

func (t *freeBody) appendState(buffer []byte) []byte {
	return appendFloats(appendFloats(buffer, t.positions...), t.velocities...)
}

func appendFloats(buffer []byte, values ...float64) []byte {
	for _, value := range values {
		buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(value))
	}
	return buffer
}

func (w *World) load() {
	w.ball.load(w.engine)
	for _, r := range w.robots {
		r.load(w.engine)
		r.drive(w.engine, w.limits)
	}
}

func (w *World) read() {
	w.Ball = w.engine.pose(ballBody)
	touching := w.engine.touchingBall()
	for _, r := range w.robots {
		r.read(w.engine)
		r.OnBall = r.OnBall[:0]
		for _, geom := range touching {
			if shape := geom - r.firstGeom; 0 <= shape && shape < len(r.Model.Shapes) {
				r.OnBall = append(r.OnBall, shape)
			}
		}
	}
}

// rebuild compiles a model with the present robots, if they have changed.
func (w *World) rebuild() error {
	if !w.outdated {
		return nil
	}
	w.Close()
	described, robots := map[*robot.Model]string{}, make([]string, len(w.robots))
	for n, r := range w.robots {
		if described[r.Model] == "" {
			described[r.Model] = describeRobot(r.Model)
		}
		robots[n] = described[r.Model]
	}
	e, err := compile(describeField(w.field), robots)
	if err != nil {
		return err
	}
	w.engine, w.outdated = e, false
	position, velocity, body, geom := freePositions, freeVelocities, ballBody+1, e.ballGeom+1
	for n, r := range w.robots {
		r.firstPosition, r.firstVelocity, r.firstBody, r.firstGeom, r.firstSensor = position, velocity, body, geom, n*robotSensors
		position += len(r.positions)
		velocity += len(r.velocities)
		body += len(r.Bodies)
		geom += len(r.Model.Shapes)
	}
	return nil
}
