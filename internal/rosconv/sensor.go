package rosconv

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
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
	isCamera     bool
}

func settingsOf[T any](spec *simproto.Sensor) (settings T, err error) {
	if err := json.Unmarshal([]byte(spec.GetSettings()), &settings); err != nil {
		return settings, fmt.Errorf("its settings cannot be read: %w", err)
	}
	return settings, nil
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
	names = append(names, new(msgs.Image).Type().Name)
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
		if sensorKinds[spec.GetKind()].isCamera {
			topic.Name = r.addCamera(i, spec)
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

// Wishes say which of the things that the core computes only on demand are wanted.
type Wishes struct {
	sensors     uint64 // a bit for each index
	orientation bool
}

// Wishes returns those of a sink.
func (r *Robot) Wishes(sink Sink) (w Wishes) {
	for i, s := range r.sensors {
		if s.convert != nil && sink.Wants(s.topic) {
			w.sensors |= 1 << i
		}
	}
	for _, c := range r.cameras {
		if c.Wanted(sink) {
			w.sensors |= 1 << c.Sensor
		}
	}
	w.orientation = r.rawIMUTopic != 0 && sink.Wants(imuTopic)
	return w
}

// Request returns the message that asks for them.
func (w Wishes) Request() *simproto.Subscribe {
	request := &simproto.Subscribe{Orientation: w.orientation}
	for rest := w.sensors; rest != 0; rest &= rest - 1 {
		request.Sensors = append(request.Sensors, uint32(bits.TrailingZeros64(rest)))
	}
	return request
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
		r.TransformUpTo(stamp, sink) // sends nothing unless its own odometry was lost
		sink.Publish(s.topic, m)
	}
}

// WantsMotion reports whether the sink takes any of the topics that follow from odometry and the IMU.
func (r *Robot) WantsMotion(sink Sink) bool {
	return slices.ContainsFunc([]int{tfTopic, odomTopic, imuTopic, jointsTopic, truthTopic}, sink.Wants) || r.rawIMUTopic != 0 && sink.Wants(r.rawIMUTopic)
}

// CollisionStamp returns that of the latest time that the state of contact was due.
func (r *Robot) CollisionStamp() time.Duration { return r.latest[collisionTopic] }
