package batch

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// fieldReadings is that of WorldsReply.
const fieldReadings = 3

var stateBytes = binary.Size(simproto.RobotState{})

// column is a sensor that was asked for.
type column struct {
	sensor sensor.Set
	arrays []array
}

// array is one of a sensor's, with where it starts in the readings and the size of a robot's row, in bytes.
type array struct {
	sensor.Array
	offset, rowBytes int
}

// layOut chooses the columns, and gives each array its place after the states.
func (c *config) layOut(suite *sensor.Suite) error {
	var sets, chosen []sensor.Set
	var names []string
	for set, info := range suite.All() {
		sets, names = append(sets, set), append(names, info.Name)
	}
	for _, name := range c.request.Sensors {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("model %q has no sensor %.60q: choose from %q", c.model.Name, name, names)
		}
		if !slices.Contains(chosen, sets[i]) {
			chosen = append(chosen, sets[i])
		}
	}
	if c.request.AllSensors {
		chosen = sets
	}
	rows := c.count * c.robots
	c.size = rows * stateBytes
	for _, set := range chosen {
		next := column{sensor: set}
		for _, a := range suite.Arrays(set) {
			next.arrays = append(next.arrays, array{a, c.size, a.Bytes()})
			c.size += (rows*a.Bytes() + 7) &^ 7
		}
		c.columns = append(c.columns, next)
		c.sweeping |= set & suite.Sweeping()
	}
	return nil
}

// describe returns the answer to OpenWorlds.
func (c *config) describe() *simproto.WorldsOpened {
	rows := c.count * c.robots
	opened := &simproto.WorldsOpened{
		Model: c.model.Proto(), Size: uint64(c.size),
		States: &simproto.WorldsArray{Type: "float64", Shape: []uint32{uint32(stateBytes / 8)}, Size: uint64(rows * stateBytes)},
	}
	for _, column := range c.columns {
		for _, a := range column.arrays {
			described := &simproto.WorldsArray{Name: a.Name, Type: a.Type, Offset: uint64(a.offset), Size: uint64(rows * a.rowBytes)}
			for _, length := range a.Shape {
				described.Shape = append(described.Shape, uint32(length))
			}
			opened.Sensors = append(opened.Sensors, described)
		}
	}
	return opened
}

// newReply returns an encoded WorldsReply, and the readings within it, so that a step is sent without a copy.
func (c *config) newReply() (reply, readings []byte) {
	header := protowire.AppendVarint(protowire.AppendTag(nil, fieldReadings, protowire.BytesType), uint64(c.size))
	reply = slices.Concat(header, make([]byte, c.size))
	return reply, reply[len(header):]
}

// store writes a robot's rows for one sensor, from the worker's packet or else its camera.
func (b *batch) store(k *worker, w *instance, index int, c column) {
	for i := range c.arrays {
		a := &c.arrays[i]
		row := b.readings[a.offset+(w.first+index)*a.rowBytes:][:0:a.rowBytes]
		if a.Camera != nil {
			k.Expose(&k.shot, w.World, w.agents[index].Robot, a.Camera)
			k.renderer.AppendImage(row, &k.shot)
			continue
		}
		row = packet.AppendPart(row, k.packet, a.Part)
		if a.Part == packet.Values {
			for len(row) < cap(row) {
				row = binary.LittleEndian.AppendUint32(row, math.Float32bits(float32(math.NaN())))
			}
		}
		clear(row[len(row):cap(row)]) // the times of a scan that was taken at once
	}
}

// sweep turns a robot's lidars through a tick, and stores the turns that have ended.
func (b *batch) sweep(k *worker, w *instance, index int) {
	a := &w.agents[index]
	k.Sweep(w.World, a.Robot, b.sweeping)
	for _, c := range b.columns {
		if a.Fired&b.sweeping&c.sensor != 0 {
			k.packet = k.ReadSweep(k.packet[:0], w.World, a.Robot, c.sensor)
			b.store(k, w, index, c)
		}
	}
}

// read brings a robot's rows up to date.
func (b *batch) read(k *worker, w *instance, index int) {
	a, row := &w.agents[index], w.first+index
	for _, c := range b.columns {
		if a.due&c.sensor != 0 {
			k.packet = k.Read(k.packet[:0], w.World, a.Robot, c.sensor)
			b.store(k, w, index, c)
		}
	}

	state, velocity := &b.states[row], a.Velocity()
	if a.due&sensor.Odometry != 0 {
		k.packet = k.Read(k.packet[:0], w.World, a.Robot, sensor.Odometry)
		measured, odom := packet.MeasuredVelocity(k.packet), &state.Odom
		odom.X, odom.Y, odom.Theta = a.Odom.X, a.Odom.Y, a.Odom.Theta
		odom.Linear, odom.Angular, odom.Lateral = measured.Linear, measured.Angular, measured.Lateral
	}
	a.due = 0
	state.Time = (w.Time() - world.Tick*time.Duration(a.Episode.Since)).Seconds()
	state.X, state.Y, state.Theta, state.Level = a.Pose.X, a.Pose.Y, a.Pose.Theta, float64(a.Pose.Level)
	state.Linear, state.Angular, state.Lateral = velocity.Linear, velocity.Angular, velocity.Lateral
	state.GoalX, state.GoalY, state.AtGoal, state.Collision = math.NaN(), math.NaN(), 0, 0
	if goal := a.goal; goal != nil {
		state.GoalX, state.GoalY = goal.X, goal.Y
		near := goal.Level == a.Pose.Level && goal.Position().Sub(a.Pose.Position()).Len() <= b.tolerance.Radius()
		if near && w.Barrier(a.Robot, goal.Position()) == "" {
			state.AtGoal = 1
		}
	}
	if a.touched {
		state.Collision = 1
	}
	putState(b.readings[row*stateBytes:], state)
}

// putState writes the fields in their order. Package binary would take longer over it than a scan takes.
func putState(b []byte, s *simproto.RobotState) {
	for i, value := range [...]float64{
		s.Time, s.X, s.Y, s.Theta, s.Level, s.Linear, s.Angular, s.Lateral,
		s.Odom.X, s.Odom.Y, s.Odom.Theta, s.Odom.Linear, s.Odom.Angular, s.Odom.Lateral, s.GoalX, s.GoalY, s.AtGoal, s.Collision,
	} {
		binary.LittleEndian.PutUint64(b[8*i:], math.Float64bits(value))
	}
}
