package server

import (
	"time"

	"paddock/simcore/internal/sim/sensor"
)

// queuePackets queues the latest tick's packets of a connection's robots, if there are any.
func (s *Server) queuePackets(c *connection, ended time.Time) (queued bool) {
	var tick *entry
	for _, l := range c.links {
		r := l.robot
		if len(r.Packet) == 0 {
			continue
		}
		if tick == nil {
			tick = c.queue.blank()
		}
		odometry := r.Fired&sensor.Odometry != 0
		if odometry {
			l.odomStep = s.world.Steps()
		}
		tick.add(r.Packet, packetInfo{link: l, odometry: odometry, contactBegan: r.ContactBegan()})
	}
	awaiting := s.fallsDue(c)
	if tick == nil && awaiting && !c.bare {
		tick = c.queue.blank()
	}
	if tick == nil {
		return false
	}
	tick.step, tick.time, tick.wallTime, tick.awaiting = s.world.Steps(), s.world.Seconds(), ended.UnixNano(), awaiting
	c.queue.push(tick)
	// A lockstep controller reads a whole period before it answers, and so loses nothing.
	if dropped := c.queue.trim(queueTicks + int(c.hold.period)); dropped > 0 {
		s.traffic.droppedPackets.Add(int64(dropped))
		c.closeIfHopeless()
	}
	return true
}
