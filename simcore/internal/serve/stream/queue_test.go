package stream

import (
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
)

func TestAFullQueueKeepsCollisionsMessagesAndTheNewestOdometry(t *testing.T) {
	q, sess := newQueue(new(atomic.Int64)), &session{}
	const lastOdometry, collision, message = 50, 20, 30
	for step := int64(1); step <= 300; step++ {
		now, odometry := float64(step), step <= lastOdometry
		data := packet.AppendHeader(nil, 1, now, step == collision)
		var durable sensor.Set
		if odometry {
			data, durable = packet.AppendOdometry(data, now, geom.Pose{}, geom.Stance{}, geom.Twist{}), sensor.Odometry
		}
		sess.noteQueued(durable, step)
		data = packet.AppendScan(packet.AppendIMU(data, now, new(packet.IMUFields).Put(new([6]float32)), nil), 0, packet.Scan{Time: now, Ranges: make([]float32, 360)})
		tick := q.newTick()
		tick.add(data, packetInfo{session: sess, durable: durable, contactBegan: step == collision})
		tick.step, tick.time = step, now
		q.push(tick)
		if step == message {
			frame, _ := proto.Marshal(&simproto.ServerMessage{RequestId: 9})
			q.push(&entry{data: frame, message: true})
		}
		q.trim(queueTicks)
	}

	take := func() *simproto.ServerMessage {
		frame, start, _ := q.take(nil, false)
		message := &simproto.ServerMessage{}
		must(t, proto.Unmarshal(frame[start:], message))
		return message
	}
	if old := take().GetBatch().Packets; len(old) != 1 || !old[0].Collision || old[0].Lidar != nil || old[0].Imu != nil {
		t.Errorf("first came %v, want the collision alone", old)
	}
	if reply := take(); reply.RequestId != 9 {
		t.Errorf("second came %v, want the message", reply)
	}
	batch := take().GetBatch()
	odometry, whole := batch.Packets[0], batch.Packets[1:]
	if odometry.GetOdom().GetTimestamp() != lastOdometry || odometry.Lidar != nil {
		t.Errorf("third came %v, want the newest odometry", odometry)
	}
	if len(whole) != queueTicks || whole[0].Lidar.Timestamp != 201 || batch.Time != 300 || batch.Dropped != 200 || sess.dropped != 200 {
		t.Errorf("%d whole packets from %v to %v, with %d dropped", len(whole), whole[0].SimTimestamp, batch.Time, batch.Dropped)
	}
	if q.oldest() != nil || q.ticks != 0 || q.bytes != 0 || q.undroppableBytes != 0 {
		t.Errorf("an empty queue counts %d ticks, %d and %d bytes", q.ticks, q.bytes, q.undroppableBytes)
	}
}
