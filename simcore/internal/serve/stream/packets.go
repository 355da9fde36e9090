package stream

import (
	"math/bits"
	"time"

	"paddock/simcore/internal/sim/sensor"
)

// queuePackets queues the latest tick's packets of a connection's robots, if there are any, and reports whether to send them now.
func (h *Hub) queuePackets(c *connection, ended time.Time) bool {
	var tick *entry
	due := c.follower != nil
	for _, sess := range c.sessions {
		r := sess.robot
		if len(r.Packet) == 0 {
			continue
		}
		if tick == nil {
			tick = c.queue.newTick()
		}
		due = sess.gathering.ends(r, h.world.Seconds()) || due
		durable := r.Fired & (sensor.Odometry | sensor.Others&^r.Sensors().Bulky&^r.Muted)
		sess.noteQueued(durable, h.world.Steps())
		tick.add(r.Packet, packetInfo{session: sess, durable: durable, contactBegan: r.ContactBegan()})
	}
	awaiting := c.blocks(h.world.Steps())
	if awaiting {
		c.grant.since = time.Now()
	}
	if tick == nil && (awaiting && !c.bare || c.follower != nil) {
		tick = c.queue.newTick()
	}
	if tick == nil {
		return false
	}
	tick.step, tick.time, tick.wallTime, tick.awaiting = h.world.Steps(), h.world.Seconds(), ended.UnixNano(), awaiting
	due = due || awaiting
	tick.gathered = !due
	c.queue.push(tick)
	// A lockstep controller reads a whole period before it answers, and so loses nothing.
	if dropped := c.queue.trim(queueTicks + int(c.grant.period)); dropped > 0 {
		h.traffic.droppedPackets.Add(int64(dropped))
		c.closeIfOverflowed()
	}
	return due
}

// noteQueued records that those sensors' newest readings are of that step.
func (sess *session) noteQueued(sensors sensor.Set, step int64) {
	for len(sess.newest) < bits.Len64(uint64(sensors)) {
		sess.newest = append(sess.newest, 0)
	}
	for ; sensors != 0; sensors &= sensors - 1 {
		sess.newest[bits.TrailingZeros64(uint64(sensors))] = step
	}
}

// hasNewest reports whether any of those sensors, which fired in that step, has not fired since.
func (sess *session) hasNewest(sensors sensor.Set, step int64) bool {
	for ; sensors != 0; sensors &= sensors - 1 {
		if sess.newest[bits.TrailingZeros64(uint64(sensors))] == step {
			return true
		}
	}
	return false
}

func (sess *session) isBulky(index int) bool { return sess.sensors[index].Bulky }
