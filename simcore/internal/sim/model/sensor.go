package model

import "encoding/json"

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
	// Bulky readings are the first to be dropped for a reader that falls behind. The kind decides it.
	Bulky bool `json:"bulky,omitempty" yaml:"-"`
	// Settings is a JSON object of the kind's own keys.
	Settings json.RawMessage `json:"settings" yaml:"-"`
}

// sensor checks the settings that every kind has.
func (c *checker) sensor(field string, s Sensor) {
	c.mount(field+"mount.", s.Mount)
	c.within(field+"mount.z", s.Mount.Z, 0.001, 50)
	c.within(field+"rate", s.Rate, 0.01, MaxRate)
	c.within(field+"noise", s.Noise, 0, 10)
}
