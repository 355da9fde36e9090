package server

import (
	"slices"
	"time"

	"paddock/simcore/internal/sim/world"
)

// A controller without lockstep counts as silent once it has sent nothing for this many of its
// control periods, and for leastSilence of simulated time, after which most robots brake.
const (
	silentPeriods = 2
	leastSilence  = 500 * time.Millisecond
)

// headway is how far a judged run without lockstep may speed past a connection's latest command.
type headway struct {
	ticks int64
	until int64 // the step from which the connection counts as silent
}

// newHeadway allows nothing before the first command. The control rate is in Hz.
func newHeadway(rate float64) headway {
	silence := max(leastSilence, time.Duration(silentPeriods/rate*float64(time.Second)))
	return headway{ticks: int64(silence / world.Tick)}
}

// limitSpeed holds the world to real time while a controller is starting or idle. A stack
// starts and plans in wall time, so a faster world would leave it out of the run.
func (s *Server) limitSpeed() {
	if !s.options.Lockstep && !s.options.Judged {
		return
	}
	awaitsFirst := !s.attended && !s.options.Judged // as with only built-in robots so far
	limited := awaitsFirst || slices.ContainsFunc(s.connections, s.isSilent)
	if limited != s.realTime {
		s.realTime = limited
		s.clock.LimitToRealTime(limited)
	}
}

// isSilent reports whether a connection has robots, but has sent no commands yet or lately.
func (s *Server) isSilent(c *connection) bool {
	switch {
	case len(c.links) == 0:
		return false
	case s.options.Lockstep:
		return !c.hold.active
	}
	return s.world.Steps() >= c.headway.until
}
