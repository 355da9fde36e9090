package stream

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
)

// The indexes of the model "sonar"'s sensors.
const fastSonar, slowSonar = 0, 1

// drain empties a queue, and returns the packets in it.
func drain(t *testing.T, q *queue, bare bool) (packets []*simproto.SensorPacket) {
	for q.oldest() != nil {
		frame, start, _ := q.take(nil, bare)
		if bare {
			only := &simproto.SensorPacket{}
			must(t, proto.Unmarshal(frame[start:], only))
			packets = append(packets, only)
			continue
		}
		message := &simproto.ServerMessage{}
		must(t, proto.Unmarshal(frame[start:], message))
		packets = append(packets, slices.Concat(message.GetBatch().GetPackets(), message.GetFleet().GetScans())...)
	}
	return packets
}

func readingsOf(packets []*simproto.SensorPacket, sensor uint32) (readings []*simproto.Reading) {
	for _, p := range packets {
		for _, reading := range p.Readings {
			if reading.Sensor == sensor {
				readings = append(readings, reading)
			}
		}
	}
	return readings
}

// connectSonar joins with a robot that is 1 m from the wall ahead.
func (s idleServer) connectSonar(bare bool) *connection {
	c := s.connect(0)
	c.bare = bare
	_, err := s.join(c, &simproto.Join{Model: "sonar", Pose: at(4, 0)})
	must(s.t, err)
	return c
}

func (s idleServer) stepBy(ticks int) {
	for range ticks {
		must(s.t, s.step())
	}
}

func TestAStalledClientKeepsTheNewestReadingOfEachSensor(t *testing.T) {
	for name, bare := range map[string]bool{"full": false, "bare": true} {
		t.Run(name, func(t *testing.T) {
			s := newIdleServer(t, maxQueuedBytes)
			c := s.connectSonar(bare)
			s.stepBy(300) // the slow sensor fires once
			packets := drain(t, c.queue, bare)
			slow, fast := readingsOf(packets, slowSonar), readingsOf(packets, fastSonar)
			if len(slow) != 1 || slow[0].Timestamp > 1 || math.Abs(float64(slow[0].Values[0])-1) > 0.3 {
				t.Fatalf("the slow sensor gave %v, want its one reading from before the last second", slow)
			}
			if first := packets[0]; first.SimTimestamp != slow[0].Timestamp || first.Odom == nil || first.Lidar != nil || first.Imu != nil {
				t.Errorf("that came in %v, want it with odometry alone", first)
			}
			fast = slices.DeleteFunc(fast, func(r *simproto.Reading) bool { return r.Timestamp == slow[0].Timestamp })
			if len(fast) != 25 || fast[0].Timestamp <= 2 {
				t.Errorf("the fast sensor gave %v, want those of the last second", fast)
			}
		})
	}
}

func TestBulkyReadingsAreDroppedAsScansAre(t *testing.T) {
	const camera, sonar = 0, 1
	q, sess := newQueue(new(atomic.Int64)), &session{sensors: []model.Sensor{camera: {Bulky: true}, sonar: {}}}
	for step := range 3 {
		data := packet.AppendReading(packet.AppendHeader(nil, 1, 0, true), packet.Reading{Sensor: camera, Data: make([]byte, 1000)})
		tick := q.newTick()
		tick.add(packet.AppendReading(data, packet.Reading{Sensor: sonar, Values: []float32{1}}), packetInfo{session: sess, contactBegan: step == 0})
		q.push(tick)
	}
	q.trim(1)
	packets := drain(t, q, false)
	if len(packets) != 2 || len(readingsOf(packets, sonar)) != 2 || len(readingsOf(packets[:1], camera)) != 0 || len(readingsOf(packets[1:], camera)) != 1 {
		t.Errorf("got %v, want the contact with its sonar alone, and then the last packet whole", packets)
	}
}

func TestAnObserverGetsTheNewestReadingOfEachSensor(t *testing.T) {
	s := newIdleServer(t, maxQueuedBytes)
	s.connectSonar(false)
	watcher := s.connect(0)
	must(t, s.observe(watcher, &simproto.Observe{Rate: 1, AllScans: true}))
	s.stepBy(58)
	s.updateObservers(time.Now())
	packets := drain(t, watcher.queue, false)
	if !slices.IsSortedFunc(packets, func(a, b *simproto.SensorPacket) int { return cmp.Compare(a.SimTimestamp, b.SimTimestamp) }) {
		t.Error("the packets are not in order of time")
	}
	fast := readingsOf(packets, fastSonar)
	if len(readingsOf(packets, slowSonar)) != 1 || len(fast) == 0 || len(fast) > 4 || fast[len(fast)-1].Timestamp < 0.545 {
		t.Errorf("the slow sensor gave %v, and the fast one %v", readingsOf(packets, slowSonar), fast)
	}
}
