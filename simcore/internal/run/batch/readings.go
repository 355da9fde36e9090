package batch

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

var stateBytes = binary.Size(simproto.RobotState{})

// column is a sensor that was asked for, with the bytes that one robot's row takes in its two arrays.
type column struct {
	name         string
	sensor       sensor.Set
	values, data int
}

// findColumns measures each sensor's rows on a robot in a world of its own.
func (s *Server) findColumns(request *simproto.OpenWorlds) ([]column, error) {
	w, runner := s.base.Fork(), world.NewRunner()
	r, err := w.AddRobot(world.AddRobot{Model: request.Model})
	if err != nil {
		return nil, err
	}
	var all, chosen []column
	var names []string
	for set, info := range r.Sensors().All() {
		all, names = append(all, column{name: info.Name, sensor: set}), append(names, info.Name)
	}
	for _, name := range request.Sensors {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("model %q has no sensor %.60q: choose from %q", r.ModelName, name, names)
		}
		if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	if request.AllSensors {
		chosen = all
	}
	for i, c := range chosen {
		values, data := packet.AppendValues(nil, runner.Read(nil, w, r, c.sensor))
		chosen[i].values, chosen[i].data = len(values), len(data)
	}
	return chosen, nil
}

// rowBytes is what one robot adds to a reply.
func (c *config) rowBytes() int {
	size := stateBytes
	for _, column := range c.columns {
		size += column.values + column.data
	}
	return size
}

func (c *config) newReadings() *simproto.WorldsReadings {
	rows := c.count * c.robots
	readings := &simproto.WorldsReadings{States: make([]byte, rows*stateBytes)}
	for _, column := range c.columns {
		readings.Sensors = append(readings.Sensors, &simproto.SensorArray{Name: column.name, Values: make([]byte, rows*column.values), Data: make([]byte, rows*column.data)})
	}
	return readings
}

// read brings a robot's rows up to date.
func (b *batch) read(k *worker, w *instance, index int) {
	a, row := &w.agents[index], w.first+index
	for i, c := range b.columns {
		if a.due&c.sensor == 0 {
			continue
		}
		k.packet = k.Read(k.packet[:0], w.World, a.Robot, c.sensor)
		array := b.readings.Sensors[i]
		_, data := packet.AppendValues(array.Values[row*c.values:][:0:c.values], k.packet)
		copy(array.Data[row*c.data:][:c.data], data)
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
	putState(b.readings.States[row*stateBytes:], state)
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
