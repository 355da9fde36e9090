package clock

import (
	"context"
	"time"
)

// recheckPeriod is the least wait before a timeout looks again at a clock that has been paused.
const recheckPeriod = 20 * time.Millisecond

// pauses adds up the wall time in which a clock was paused with no steps to run.
type pauses struct {
	ended time.Duration
	since time.Time // zero unless one is under way
}

func (p *pauses) set(paused bool) {
	if paused && p.since.IsZero() {
		p.since = time.Now()
	} else if !paused {
		*p = pauses{ended: p.total()}
	}
}

func (p *pauses) total() time.Duration {
	if p.since.IsZero() {
		return p.ended
	}
	return p.ended + time.Since(p.since)
}

// PausedFor returns the wall time that the clock has spent paused so far. Time in which Step
// has ticks to run does not count.
func (c *Clock) PausedFor() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pauses.total()
}

// WithTimeout is [context.WithTimeout] for a wall time that a pause does not run down.
func (c *Clock) WithTimeout(parent context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	due := time.Now().Add(timeout - c.PausedFor())
	timer := time.AfterFunc(timeout, func() {
		defer cancel()
		for left := time.Until(due) + c.PausedFor(); left > 0; left = time.Until(due) + c.PausedFor() {
			select {
			case <-time.After(max(left, recheckPeriod)):
			case <-ctx.Done():
				return
			}
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel()
	}
}
