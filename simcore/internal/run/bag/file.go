package bag

import (
	"fmt"
	"io"
	"math"
	"time"

	"paddock/internal/buildinfo"
	"paddock/internal/outfile"
	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/simcore/internal/format/mcap"
)

// qosProfile has its policies as numbers, which is how every release of rosbag2 reads a
// bag that has no metadata of rosbag2's own: keep the last, reliable, automatic liveliness.
const qosProfile = `- history: 1
  depth: %d
  reliability: 1
  durability: %d
  deadline: {sec: 0, nsec: 0}
  lifespan: {sec: 0, nsec: 0}
  liveliness: 1
  liveliness_lease_duration: {sec: 0, nsec: 0}
  avoid_ros_namespace_conventions: false`

// The kinds of durability.
const (
	transientLocal = 1
	volatile       = 2
)

const profile = "ros2"

// Kind tells a ROS 2 bag from other files, recordings among them.
var Kind = outfile.Kind{Name: "a ROS 2 bag", Matches: func(r io.Reader) bool {
	found, _, err := mcap.ReadHeader(r)
	return err == nil && found == profile
}}

// file is a bag in MCAP's ros2 profile.
type file struct {
	out      *mcap.Writer
	schemas  map[*msgs.Type]uint16
	channels map[channelKey]uint16
	messages int
	static   statics
	scratch  []byte
}

// statics are the transforms of all robots that never change. A player has one publisher for
// /tf_static, and a late subscriber gets only its last message, so each message has them all.
type statics struct {
	topic   rosconv.Topic
	all     msgs.TFMessage
	byChild map[string]int
	unsent  bool
}

func (s *statics) add(topic rosconv.Topic, transforms []msgs.TransformStamped) {
	s.topic, s.unsent = topic, true
	for _, t := range transforms {
		if i, known := s.byChild[t.ChildFrameID]; known {
			s.all.Transforms[i] = t
		} else {
			s.byChild[t.ChildFrameID], s.all.Transforms = len(s.all.Transforms), append(s.all.Transforms, t)
		}
	}
}

type channelKey struct {
	topic string
	typ   *msgs.Type
}

func newFile(out io.Writer) *file {
	return &file{
		out:     mcap.NewWriter(out, profile, "paddock "+buildinfo.Version),
		schemas: map[*msgs.Type]uint16{}, channels: map[channelKey]uint16{}, static: statics{byChild: map[string]int{}},
	}
}

// publish holds static transforms back until publishStatics.
func (f *file) publish(topic rosconv.Topic, stamp time.Duration, m msgs.Message) {
	if transforms, ok := m.(*msgs.TFMessage); ok && topic.Latched {
		f.static.add(topic, transforms.Transforms)
	} else {
		f.write(topic, stamp, m)
	}
}

// publishStatics writes one message for all robots that were new since the last call.
func (f *file) publishStatics(stamp time.Duration) {
	if f.static.unsent {
		f.static.unsent = false
		f.write(f.static.topic, stamp, &f.static.all)
	}
}

func (f *file) write(topic rosconv.Topic, stamp time.Duration, m msgs.Message) {
	f.scratch = msgs.Append(f.scratch[:0], m, msgs.CDR)
	f.out.AddMessage(f.channel(topic), uint64(stamp), f.scratch)
	f.messages++
}

func (f *file) channel(topic rosconv.Topic) uint16 {
	typ := topic.Type
	key := channelKey{topic.Name, typ}
	if f.schemas[typ] == 0 {
		f.schemas[typ] = f.out.AddSchema(mcap.Schema{Name: typ.Name, Encoding: "ros2msg", Data: []byte(typ.Schema)})
	}
	if f.channels[key] == 0 {
		durability := volatile
		if topic.Latched {
			durability = transientLocal
		}
		f.channels[key] = f.out.AddChannel(mcap.Channel{Schema: f.schemas[typ], Topic: topic.Name, Encoding: "cdr", Metadata: map[string]string{
			"offered_qos_profiles": fmt.Sprintf(qosProfile, topic.Depth, durability), "topic_type_hash": typ.Hash,
		}})
	}
	return f.channels[key]
}

func (f *file) flushIfFull() error {
	if err := f.out.Err(); err != nil && len(f.channels) > math.MaxUint16 {
		return fmt.Errorf("a bag has at most %d topics: choose fewer with --robot or --topic", math.MaxUint16)
	} else if err != nil || f.out.Buffered() < mcap.ChunkBytes {
		return err
	}
	return f.out.Flush()
}

func (f *file) close() error { return f.out.Close() }
