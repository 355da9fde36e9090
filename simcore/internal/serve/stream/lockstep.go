package stream

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// grant is how far a connection lets the world run in lockstep. Each answer grants one
// control period more.
type grant struct {
	// Periods are whole ticks. Some are a tick longer, so that they end when a sensor of that rate fires.
	phaseStep sensor.PhaseStep
	phase     sensor.Phase
	period    int64 // the latest, in ticks
	// idleAfter, if set, is the silence after which lockstep stops waiting for it, instead of dropping it.
	idleAfter    time.Duration
	active       bool
	until        int64     // the last step that it has allowed
	since        time.Time // when the world began to wait for it
	warned       bool      // in the log, during this wait
	pingExtended time.Time // when its time to answer a ping was last extended
}

// onJoined starts the limit on running ahead, and lockstep, for a robot that has just joined.
func (s *Live) onJoined(c *connection, rate float64, idleAfter time.Duration) {
	s.everJoined = true
	if s.options.OnJoin != nil {
		s.options.OnJoin(c.sessions[len(c.sessions)-1].robot)
	}
	c.runAhead = newRunAhead(rate)
	if !s.options.Lockstep {
		return
	}
	phaseStep := sensor.NewPhaseStep(rate, world.Tick)
	if len(c.sessions) > 1 {
		phaseStep = max(phaseStep, c.grant.phaseStep)
	}
	c.grant = grant{phaseStep: phaseStep, idleAfter: idleAfter, active: idleAfter == 0, until: s.world.Steps(), since: time.Now()}
	if c.bare {
		s.answered(c) // it has no other way to learn that it has joined than by packets
	}
}

func (s *Live) answered(c *connection) {
	h := &c.grant
	if h.phaseStep == 0 { // no lockstep, or no robot yet
		return
	}
	if h.idleAfter > 0 {
		h.phase = 0 // its answers are not aligned with its sensors, so each gets the longer period
	}
	for h.period = 1; !h.phase.Advance(h.phaseStep); {
		h.period++
	}
	h.active, h.until, h.warned = true, s.world.Steps()+h.period, false
}

// blocks reports whether lockstep must wait for the connection before the step after this one.
func (c *connection) blocks(step int64) bool {
	return c.grant.active && len(c.sessions) > 0 && c.grant.until <= step
}

func (s *Live) waitsFor(c *connection) bool { return c.blocks(s.world.Steps()) }

// controls reports whether a connection is a live controller.
func (c *connection) controls() bool { return len(c.sessions) > 0 && !c.isClosed() }

// unattended reports whether a world has no robots but its fleet, or all its controllers have gone. In lockstep
// it then stands still, so that a run does not depend on when the next one comes.
func (s *Live) unattended() bool {
	if s.everJoined {
		return !slices.ContainsFunc(s.connections, (*connection).controls)
	}
	return !slices.ContainsFunc(s.world.Robots(), func(r *world.Robot) bool { return !r.InFleet() })
}

// mustWait reports whether lockstep forbids the next tick. An unattended world can still be stepped.
func (s *Live) mustWait() bool {
	if !s.options.Lockstep {
		return false
	}
	return slices.ContainsFunc(s.connections, s.waitsFor) || !s.options.Judged && s.unattended() && !s.clock.Status().Paused
}

// awaitControllers serves requests for as long as lockstep forbids the next tick.
func (s *Live) awaitControllers(ctx context.Context) error {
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

// waitingFor names a robot of each connection that lockstep waits for.
func (s *Live) waitingFor() []string {
	names := []string{}
	for _, c := range s.connections {
		if s.waitsFor(c) {
			names = append(names, c.sessions[0].robot.Name)
		}
	}
	return names
}

func (s *Live) enforceDeadlines(now time.Time) {
	if !s.options.Lockstep {
		return
	}
	deadline := s.options.LockstepDeadline
	for _, c := range s.connections {
		if !s.waitsFor(c) {
			continue
		}
		s.extendPingDeadline(c, now)
		name, silence := c.sessions[0].robot.Name, now.Sub(c.grant.since)
		switch {
		case c.grant.idleAfter > 0:
			c.grant.active = c.follower.feels(silence) < c.grant.idleAfter
		case silence >= deadline:
			slog.Warn("dropping a silent controller; see --lockstep-deadline", "robot", name, "waited", deadline)
			c.grant.active = false
			c.close(closePolicy, fmt.Sprintf("no command in %v, the deadline of lockstep", deadline))
		case silence >= deadline/4 && !c.grant.warned:
			slog.Warn("the world is waiting for a controller", "robot", name)
			c.grant.warned = true
		}
	}
}

// extendPingDeadline keeps the ping from dropping a controller that lockstep waits for. Most read nothing while
// they think, and so answer no ping.
func (s *Live) extendPingDeadline(c *connection, now time.Time) {
	if out := c.frameWriter.Load(); out != nil && now.Sub(c.grant.pingExtended) >= s.options.PingTimeout/pingsPerTimeout {
		c.grant.pingExtended = now
		_ = out.SetReadDeadline(s.pongDeadline()) // the reader reports a closed socket
	}
}
