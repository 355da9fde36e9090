package server

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// hold is a connection's grip on time in lockstep: each answer lets the world run for
// one control period more.
type hold struct {
	// Periods are whole ticks, of which some are longer, in step with a sensor of that rate.
	pace   sensor.PhaseStep
	phase  sensor.Phase
	period int64 // the latest, in ticks
	// idleAfter, if set, is the silence after which it lets go instead of being dropped.
	idleAfter time.Duration
	active    bool
	until     int64     // the last step that it has allowed
	since     time.Time // when the world began to wait for it
	named     bool      // in the log, during this wait
	excused   time.Time // when its time to answer a ping was last extended
}

// startHolding takes account of a robot that has joined a connection.
func (s *Server) startHolding(c *connection, rate float64, idleAfter time.Duration) {
	s.attended = true
	if s.options.OnJoin != nil {
		s.options.OnJoin(c.links[len(c.links)-1].robot)
	}
	if !s.options.Lockstep {
		c.headway = newHeadway(rate)
		return
	}
	pace := sensor.NewPhaseStep(rate, world.Tick)
	if len(c.links) > 1 {
		pace = max(pace, c.hold.pace)
	}
	c.hold = hold{pace: pace, idleAfter: idleAfter, active: idleAfter == 0, until: s.world.Steps(), since: time.Now()}
	if c.bare {
		s.answered(c) // it has no other way to learn that it has joined than by packets
	}
}

func (s *Server) answered(c *connection) {
	c.headway.until = s.world.Steps() + c.headway.ticks
	h := &c.hold
	if h.pace == 0 { // no lockstep, or no robot yet
		return
	}
	if h.idleAfter > 0 {
		h.phase = 0 // its answers keep no step with its sensors, so each gets the longer period
	}
	for h.period = 1; !h.phase.Advance(h.pace); {
		h.period++
	}
	h.active, h.until, h.named = true, s.world.Steps()+h.period, false
}

func (s *Server) holds(c *connection) bool {
	return c.hold.active && len(c.links) > 0 && c.hold.until <= s.world.Steps()
}

// fallsDue reports whether the latest step was the last that a connection allowed.
func (s *Server) fallsDue(c *connection) bool {
	if !s.holds(c) {
		return false
	}
	c.hold.since = time.Now()
	return true
}

// controls reports whether a connection is a live controller.
func (c *connection) controls() bool { return len(c.links) > 0 && !c.isClosed() }

// deserted reports whether a world has no robots, or all its controllers have gone. In lockstep
// it then stands still, so that a run does not depend on when the next one comes.
func (s *Server) deserted() bool {
	return len(s.world.Robots()) == 0 || s.attended && !slices.ContainsFunc(s.connections, (*connection).controls)
}

// mustWait reports whether lockstep forbids the next tick. A deserted world can still be stepped.
func (s *Server) mustWait() bool {
	if !s.options.Lockstep {
		return false
	}
	return slices.ContainsFunc(s.connections, s.holds) || !s.options.Judged && s.deserted() && !s.clock.Status().Paused
}

// awaitControllers serves requests for as long as lockstep forbids the next tick.
func (s *Server) awaitControllers(ctx context.Context) error {
	for s.mustWait() {
		select {
		case do := <-s.work:
			do()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// waitingFor names a robot of each connection that holds time.
func (s *Server) waitingFor() []string {
	names := []string{}
	for _, c := range s.connections {
		if s.holds(c) {
			names = append(names, c.links[0].robot.Name)
		}
	}
	return names
}

func (s *Server) enforceDeadlines(now time.Time) {
	if !s.options.Lockstep {
		return
	}
	deadline := s.options.LockstepDeadline
	for _, c := range s.connections {
		if !s.holds(c) {
			continue
		}
		s.excusePings(c, now)
		name, silence := c.links[0].robot.Name, now.Sub(c.hold.since)
		switch {
		case c.hold.idleAfter > 0:
			c.hold.active = silence < c.hold.idleAfter
		case silence >= deadline:
			slog.Warn("dropping a silent controller; see --lockstep-deadline", "robot", name, "waited", deadline)
			c.hold.active = false
			c.close(closePolicy, fmt.Sprintf("no command in %v, the deadline of lockstep", deadline))
		case silence >= deadline/4 && !c.hold.named:
			slog.Warn("the world is waiting for a controller", "robot", name)
			c.hold.named = true
		}
	}
}

// excusePings keeps the ping from dropping a controller that holds time. Most read nothing while
// they think, and so answer no ping.
func (s *Server) excusePings(c *connection, now time.Time) {
	if out := c.outlet.Load(); out != nil && now.Sub(c.hold.excused) >= s.options.PingTimeout/pingsPerTimeout {
		c.hold.excused = now
		_ = out.SetReadDeadline(s.pongDeadline()) // the reader reports a closed socket
	}
}
