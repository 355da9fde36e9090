package bridge

import (
	"time"

	simproto "paddock/proto"
	"paddock/rosbridge/internal/alarm"
)

// maxSensorDelay is the stack's time for which scans and readings wait, if the next tick does not come.
const maxSensorDelay = 15 * time.Millisecond

// sensorDelay holds a tick's scans and readings until the next tick, to give their transform a
// head start. A stack takes tf and sensors on different threads, and tf2_ros's message filter
// loses a message whose transform comes just as it starts to wait for it.
type sensorDelay struct {
	publish func(packet *simproto.SensorPacket, stamp time.Duration)
	alarm   alarm.Alarm
	overdue chan struct{} // the bridge calls flush when this has a value
	held    *simproto.SensorPacket
	stamp   time.Duration
	limited bool // the alarm is set for what is held
}

func newSensorDelay(publish func(*simproto.SensorPacket, time.Duration)) *sensorDelay {
	d := &sensorDelay{publish: publish, overdue: make(chan struct{}, 1)}
	d.alarm = alarm.New(func() {
		select {
		case d.overdue <- struct{}{}:
		default:
		}
	})
	return d
}

// push publishes what was held, and then all of the packet but its scans and readings.
// After a batch's last push, the caller must flush those or limit their wait.
func (d *sensorDelay) push(packet *simproto.SensorPacket, stamp time.Duration) {
	d.flush()
	if packet.Lidar != nil || len(packet.MoreLidars) > 0 || len(packet.Readings) > 0 {
		d.held = &simproto.SensorPacket{
			SimTimestamp: packet.SimTimestamp, Collision: packet.Collision,
			Lidar: packet.Lidar, MoreLidars: packet.MoreLidars, Readings: packet.Readings,
		}
		d.stamp = stamp
		packet.Lidar, packet.MoreLidars, packet.Readings = nil, nil, nil
	}
	d.publish(packet, stamp)
}

// limit makes what is held overdue after that much wall time, unless it has a limit already.
func (d *sensorDelay) limit(wait time.Duration) {
	if d.held == nil || d.limited {
		return
	}
	select {
	case <-d.overdue: // for an earlier scan
	default:
	}
	d.alarm.Set(wait)
	d.limited = true
}

// flush publishes what is held, if anything.
func (d *sensorDelay) flush() {
	if d.limited {
		d.alarm.Stop()
		d.limited = false
	}
	if d.held != nil {
		d.publish(d.held, d.stamp)
		d.held = nil
	}
}
