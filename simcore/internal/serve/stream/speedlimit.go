package stream

import (
	"slices"
	"time"

	"paddock/simcore/internal/sim/world"
)

// A controller counts as idle once it has asked for no motion for this many of its control
// periods, and for minIdle of simulated time, after which most robots brake.
const (
	idlePeriods = 2
	minIdle     = 500 * time.Millisecond
)

// runAhead is how far the world may run faster than real time, past a connection's latest
// command to move. Zeros do not count: a stack's multiplexer sends them while the rest starts.
type runAhead struct {
	ticks int64
	until int64 // the step from which the connection counts as idle
}

// newRunAhead allows nothing before the first command. The control rate is in Hz.
func newRunAhead(rate float64) runAhead {
	idle := max(minIdle, time.Duration(idlePeriods/rate*float64(time.Second)))
	return runAhead{ticks: int64(idle / world.Tick)}
}

// limitSpeed holds the world to what the stacks keep up with, and to real time while a controller is
// starting or idle. A stack starts and plans in wall time, so a faster world would leave it out of the run.
func (s *Live) limitSpeed() {
	limit := s.governor.limit
	if s.options.Lockstep || s.options.Judged {
		awaitsFirst := !s.everJoined && !s.options.Judged // as with only built-in robots so far
		if awaitsFirst || slices.ContainsFunc(s.connections, s.isIdle) {
			limit = min(limit, 1)
		}
	}
	if s.options.Starting != nil && s.options.Starting() {
		limit = min(limit, 1)
	}
	if limit != s.limit {
		s.limit = limit
		s.clock.SetLimit(limit)
		s.announcePace()
	}
}

// isIdle reports whether a connection has robots, but has not moved them yet or lately.
// One that lockstep always waits for is never idle, since the world cannot outrun it.
func (s *Live) isIdle(c *connection) bool {
	switch {
	case len(c.sessions) == 0:
		return false
	case s.options.Lockstep && !c.grant.active:
		return true
	case s.options.Lockstep && c.grant.idleAfter == 0:
		return false
	}
	return s.world.Steps() >= c.runAhead.until
}
