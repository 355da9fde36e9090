package sensor

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

// Fault is what is wrong with one sensor, or with all whose names start with that name and a slash.
type Fault struct {
	// Sensor is imu, odom, or the name of a lidar or of any other.
	Sensor string `json:"name"`
	// Off withholds every reading, and Dropout that share of them, at random.
	Off     bool    `json:"off,omitempty"`
	Dropout float64 `json:"dropout,omitempty"`
	// Noise is a standard deviation that is added to the sensor's own, in the same unit.
	Noise float64 `json:"noise,omitempty"`
}

// Named returns the sensors of a model that a fault's name stands for.
func Named(m *model.Model, name string) (named Set) {
	add := func(own string, bit Set) {
		if rest, found := strings.CutPrefix(own, name); found && (rest == "" || rest[0] == '/') {
			named |= bit
		}
	}
	if add("odom", Odometry); m.HasIMU() {
		add("imu", IMU)
	}
	for i := range m.Lidars {
		add(m.Lidars[i].Name, firstLidar<<i)
	}
	for i := range m.Sensors {
		add(m.Sensors[i].Name, Other(i))
	}
	return named
}

// Check says why a robot of that model cannot have the fault.
func (f Fault) Check(m *model.Model) error {
	named := Named(m, f.Sensor)
	switch {
	case named == 0:
		return fmt.Errorf("the model %q has no sensor named %.60q: choose from %s", m.Name, f.Sensor, strings.Join(m.SensorNames(), ", "))
	case !(f.Dropout >= 0 && f.Dropout <= 1 && f.Noise >= 0 && f.Noise <= 100):
		return fmt.Errorf("dropout %g and noise %g: dropout must be from 0 to 1, and noise from 0 to 100", f.Dropout, f.Noise)
	case f.Noise > 0 && bits.OnesCount64(uint64(named)) == 1 && named&Others != 0 && m.Sensors[otherIndex(named)].Kind == labelsKind:
		return fmt.Errorf("%q gives labels, which have no noise: give it a dropout", f.Sensor)
	}
	return nil
}

// Withheld returns the sensors that are off, and those that would lose a reading of this tick besides.
func (s *Suite) Withheld(faults []Fault, robot rng.Key, tick int64) (off, dropped Set) {
	for i, f := range faults {
		if f.Off {
			off |= Named(s.model, f.Sensor)
		} else if robot.With(rng.Dropout).With(uint64(i)).With(uint64(tick)).Uniform() < f.Dropout {
			dropped |= Named(s.model, f.Sensor)
		}
	}
	return off, dropped
}

// extraNoise returns what the faults add to one sensor's.
func (s *Suite) extraNoise(faults []Fault, sensor Set) (extra float64) {
	for _, f := range faults {
		if f.Noise > extra && Named(s.model, f.Sensor)&sensor != 0 {
			extra = f.Noise
		}
	}
	return extra
}

// noise returns the standard deviation of the reading that is being taken, for a sensor with that of its own.
func (b *Body) noise(own float64) float64 {
	switch {
	case b.extraNoise == 0:
		return own
	case own == 0:
		return b.extraNoise
	}
	return math.Sqrt(geom.Mul(own, own) + geom.Mul(b.extraNoise, b.extraNoise))
}

// wander returns two standard normal numbers that change smoothly, and are new after about a minute.
func wander(key rng.Key, time float64) (a, b float64) {
	const period = 60 // s
	knot := math.Floor(time / period)
	a0, b0 := key.With(uint64(knot)).Normals()
	a1, b1 := key.With(uint64(knot) + 1).Normals()
	next, last := geom.SinCos(geom.Mul(time/period-knot, math.Pi/2))
	return geom.Mul(last, a0) + geom.Mul(next, a1), geom.Mul(last, b0) + geom.Mul(next, b1)
}
