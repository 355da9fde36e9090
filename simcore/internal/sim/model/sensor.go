package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// Sensor is a sensor of any kind other than lidar, IMU and odometry. Package sensor has the kinds.
type Sensor struct {
	Kind string `json:"kind" yaml:"kind"`
	// Name is also the name of its topic.
	Name  string  `json:"name" yaml:"name"`
	Frame string  `json:"frame" yaml:"frame"`
	Mount Mount   `json:"mount" yaml:"mount"`
	Rate  float64 `json:"rate" yaml:"rate"`
	// Noise is the standard deviation of a reading, in the reading's own unit.
	Noise float64 `json:"noise" yaml:"noise"`
	// Drift is that of an error which changes slowly, for the kinds that have one.
	Drift float64 `json:"drift,omitempty" yaml:"drift"`
	// Optical turns its frame from the mount as a camera's is: Z ahead, and X to the right. The kind decides it.
	Optical bool `json:"optical,omitempty" yaml:"-"`
	// Topics, for a kind that has several, take the place of Name as its topic.
	Topics []string `json:"topics,omitempty" yaml:"-"`
	// Bulky readings are the first to be dropped for a reader that falls behind. The kind decides it.
	Bulky bool `json:"bulky,omitempty" yaml:"-"`
	// Settings is a JSON object of the kind's own keys.
	Settings json.RawMessage `json:"settings" yaml:"-"`
}

// BatteryKind is the one kind that affects how a robot moves. A model has at most one.
const BatteryKind = "battery"

// OpticalAxes are those of a camera's frame, in the frame of its mount.
var OpticalAxes = spatial.Transform{X: geom.Vec3{Y: -1}, Y: geom.Vec3{Z: -1}, Z: geom.Vec3{X: 1}}

// FrameMount returns where its frame is.
func (s *Sensor) FrameMount() Mount {
	if !s.Optical {
		return s.Mount
	}
	mount := s.Mount.Transform()
	return MountOf(mount.Mul(OpticalAxes))
}

func (s *Sensor) topics() []string {
	if s.Topics != nil {
		return s.Topics
	}
	return []string{s.Name}
}

// SensorNames lists all of a model's, of any kind.
func (m *Model) SensorNames() []string {
	names := []string{"odom"}
	if m.HasIMU() {
		names = append(names, "imu")
	}
	for _, lidar := range m.Lidars {
		names = append(names, lidar.Name)
	}
	for _, sensor := range m.Sensors {
		names = append(names, sensor.Name)
	}
	return names
}

// HasBattery reports whether one powers its drive.
func (m *Model) HasBattery() bool { return slices.ContainsFunc(m.Sensors, isBattery) }

func isBattery(s Sensor) bool { return s.Kind == BatteryKind }

// CheckAdded says why the model cannot have that sensor too, by its figures and its topics.
func (m *Model) CheckAdded(s Sensor) error {
	var c checker
	c.require(len(m.Sensors) < MaxSensors, "robot", "has its limit of %d sensors", MaxSensors)
	c.sensor("", s)
	for _, topic := range s.topics() {
		c.name("topic", topic)
		taken := slices.Contains(m.SensorNames(), topic) || slices.ContainsFunc(m.Sensors, func(other Sensor) bool { return slices.Contains(other.Topics, topic) })
		c.require(!taken, "topic", "is %q, which is already in use", topic)
	}
	return cmp.Or(c.err, c.strictErr)
}

// sensors checks those of a model against each other.
func (c *checker) sensors(all []Sensor) {
	for i, s := range all[:min(len(all), MaxSensors)] {
		field := fmt.Sprintf("sensors[%d].", i)
		c.sensor(field, s)
		c.name(field+"name", s.Name)
		c.require(!slices.ContainsFunc(all[:i], func(other Sensor) bool { return other.Name == s.Name }), field+"name", "is %q, which is already in use: give each sensor a name of its own", s.Name)
		c.require(!isBattery(s) || !slices.ContainsFunc(all[:i], isBattery), field+"kind", "is a second battery, but a robot has only one")
	}
}

// sensor checks the settings that every kind has.
func (c *checker) sensor(field string, s Sensor) {
	c.mount(field+"mount.", s.Mount)
	c.within(field+"mount.z", s.Mount.Z, 0.001, 50)
	c.within(field+"rate", s.Rate, 0.01, MaxRate)
	c.within(field+"noise", s.Noise, 0, 10)
	c.within(field+"drift", s.Drift, 0, 100)
}
