package sensor

import (
	"iter"
	"math/bits"

	"paddock/simcore/internal/sim/packet"
)

// Array is one part of a sensor's reading, in a size that never changes.
type Array struct {
	// Name is the sensor's, with a suffix such as ".intensities" for all but its first array.
	Name string
	// Type is float32, float64, int32, uint16 or uint8.
	Type  string
	Shape []int
	// Part says where a packet has it, unless it is a Camera's image.
	Part   packet.Part
	Camera *Camera
}

// Bytes returns its size.
func (a *Array) Bytes() int {
	size := map[string]int{"float32": 4, "float64": 8, "int32": 4, "uint16": 2, "uint8": 1}[a.Type]
	for _, length := range a.Shape {
		size *= length
	}
	return size
}

// All yields each of the suite's sensors but odometry, as a set of one.
func (s *Suite) All() iter.Seq2[Set, Info] {
	return func(yield func(Set, Info) bool) {
		for bit, m := range s.members {
			if m != nil && m != &s.odometry && m.step != 0 && !yield(1<<bit, m.Info()) {
				return
			}
		}
	}
}

// Sweeping returns the lidars that take a period for a scan.
func (s *Suite) Sweeping() (lidars Set) {
	for _, l := range s.sweeping {
		lidars |= firstLidar << l.index
	}
	return lidars
}

// Arrays returns those of one sensor that All yields. A reading may leave the end of one unfilled.
func (s *Suite) Arrays(one Set) []Array {
	m := s.members[bits.TrailingZeros64(uint64(one))]
	var arrays []Array
	add := func(suffix string, part packet.Part, elementType string, shape ...int) {
		arrays = append(arrays, Array{Name: m.Info().Name + suffix, Type: elementType, Shape: shape, Part: part})
	}
	switch sensor := m.Sensor.(type) {
	case *lidar:
		shape := []int{sensor.spec.Rings, sensor.spec.Beams}
		if sensor.spec.Rings == 1 {
			shape = shape[1:]
		}
		add("", packet.Ranges, "float32", shape...)
		if sensor.surfaces != nil {
			add(".intensities", packet.Intensities, "uint8", shape...)
		}
		if sensor.spec.Sweeps() && sensor.spec.Rings > 1 {
			add(".times", packet.Times, "float32", sensor.spec.Beams)
		}
	case *inertialUnit:
		add("", packet.Inertial, "float32", 6)
		if sensor.spec.Orientation {
			add(".orientation", packet.Orientation, "float32", 4)
		}
	case *ranger:
		add("", packet.Values, "float32", 1)
	case *Battery:
		add("", packet.Values, "float32", 4)
	case *dockDetector:
		add("", packet.Values, "float32", 7)
	case *bumper:
		add("", packet.Values, "float32", 8, 3)
	case *receiver:
		add("", packet.Doubles, "float64", 3)
	case *Camera:
		image := Array{Name: sensor.Name, Type: "uint8", Shape: []int{sensor.Height, sensor.Width}, Camera: sensor}
		switch sensor.Encoding {
		case "rgb8", "bgr8":
			image.Shape = append(image.Shape, 3)
		case "32FC1":
			image.Type = "float32"
		case "32SC1":
			image.Type = "int32"
		case "16UC1":
			image.Type = "uint16"
		}
		arrays = append(arrays, image)
	}
	return arrays
}
