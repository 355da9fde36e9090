package rosconv

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// sensorKind says how one kind of [simproto.Sensor] appears in ROS.
type sensorKind struct {
	// topic has the type and the QoS. The name is each sensor's own.
	topic Topic
	// newConverter fails if the sensor's settings cannot be read.
	newConverter func(spec *simproto.Sensor, options Options) (readingConverter, error)
}

// readingConverter returns the message for a reading, or nil for a malformed reading. The
// message is valid until the next call.
type readingConverter func(reading *simproto.Reading, header msgs.Header) msgs.Message

// sensorKinds is keyed by [simproto.Sensor.Kind]. Each kind's file adds itself in init.
var sensorKinds = map[string]sensorKind{}

// SensorTypes returns the sorted names of the message types that readings are converted to.
func SensorTypes() (names []string) {
	for _, kind := range sensorKinds {
		names = append(names, kind.topic.Type.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sensor is one entry of a model's Sensors. It is zero if the sensor is skipped.
type sensor struct {
	topic   int // the index in Robot.Topics
	frame   string
	convert readingConverter
}

func (r *Robot) addSensors(specs []*simproto.Sensor) {
	r.sensors = make([]sensor, len(specs))
	for i, spec := range specs {
		topic, convert, err := newSensor(spec, r.options)
		if err != nil {
			r.skipped = append(r.skipped, fmt.Errorf("%.64q, of the kind %.64q: %w", spec.GetName(), spec.GetKind(), err))
			continue
		}
		r.sensors[i] = sensor{topic: len(r.topics), frame: r.options.FramePrefix + spec.GetFrame(), convert: convert}
		r.topics = append(r.topics, topic)
	}
}

func newSensor(spec *simproto.Sensor, options Options) (Topic, readingConverter, error) {
	kind, known := sensorKinds[spec.GetKind()]
	if !known {
		return Topic{}, nil, errors.New("this release does not know that kind")
	}
	kind.topic.Name = spec.GetName()
	convert, err := kind.newConverter(spec, options)
	return kind.topic, convert, err
}

// Skipped returns an error for each of the model's sensors that has no topic, such as one
// of a kind from a later release. Convert ignores their readings.
func (r *Robot) Skipped() []error { return r.skipped }

func (r *Robot) convertReading(reading *simproto.Reading, stamp time.Duration, sink Sink) {
	if reading.GetSensor() >= uint32(len(r.sensors)) {
		return
	}
	s := r.sensors[reading.GetSensor()]
	if s.convert == nil || !r.advance(s.topic, stamp, sink) {
		return
	}
	if m := s.convert(reading, msgs.Header{Stamp: Stamp(stamp), FrameID: s.frame}); m != nil {
		r.TransformUpTo(stamp, sink) // sends nothing unless the reading's own odometry was lost
		sink.Publish(s.topic, m)
	}
}
