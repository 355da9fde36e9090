package stream

import (
	"slices"
	"time"

	"paddock/simcore/internal/sim/world"
)

// A controller without lockstep counts as silent once it has sent nothing for this many of its
// control periods, and for minSilence of simulated time, after which most robots brake.
const (
	silentPeriods = 2
	minSilence    = 500 * time.Millisecond
)

// runAhead is how far a scenario without lockstep may run faster than real time, past
// a connection's latest command.
type runAhead struct {
	ticks int64
	until int64 // the step from which the connection counts as silent
}

// newRunAhead allows nothing before the first command. The control rate is in Hz.
func newRunAhead(rate float64) runAhead {
	silence := max(minSilence, time.Duration(silentPeriods/rate*float64(time.Second)))
	return runAhead{ticks: int64(silence / world.Tick)}
}

// limitSpeed holds the world to real time while a controller is starting or idle. A stack
// starts and plans in wall time, so a faster world would leave it out of the run.
func (s *Live) limitSpeed() {
	if !s.options.Lockstep && !s.options.Judged {
		return
	}
	awaitsFirst := !s.everJoined && !s.options.Judged // as with only built-in robots so far
	limited := awaitsFirst || slices.ContainsFunc(s.connections, s.isSilent)
	if limited != s.realTime {
		s.realTime = limited
		s.clock.LimitToRealTime(limited)
	}
}

// isSilent reports whether a connection has robots, but has sent no commands yet or lately.
func (s *Live) isSilent(c *connection) bool {
	switch {
	case len(c.sessions) == 0:
		return false
	case s.options.Lockstep:
		return !c.grant.active
	}
	return s.world.Steps() >= c.runAhead.until
}
