package bridge

import (
	"errors"
	"log/slog"
	"time"

	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/stackclock"
)

// pacer keeps the stack's clock at the world's pace, and tells the core how well the stack keeps up.
// With no such clock, the stack runs in wall time and there is nothing to do.
type pacer struct {
	clock  *stackclock.Clock
	meter  *stackclock.Meter // nil if the kernel has no figures
	conn   *client.Conn      // nil while the core is lost
	paused bool
	polled time.Duration // the stack's time at the last poll that was due
}

func newPacer(clock *stackclock.Clock) *pacer {
	p := &pacer{clock: clock}
	if clock != nil {
		var err error
		if p.meter, err = stackclock.NewMeter(clock); err != nil {
			slog.Warn("simcore's speed auto cannot allow for this stack: give simcore a --speed", "cause", err)
		}
	}
	return p
}

func (p *pacer) join(conn *client.Conn, joined *simproto.Joined) error {
	if p.clock == nil {
		return nil
	}
	if joined.Pace == nil {
		return errors.New("the stack's clock needs the world's pace, and this simcore tells none: use one of the bridge's release")
	}
	p.conn = conn
	p.clock.Join(joined.Time, joined.Pace)
	p.paused = true // as far as the meter goes
	p.setPace(joined.Pace)
	return nil
}

func (p *pacer) leave() {
	if p.conn != nil {
		p.conn = nil
		p.clock.Leave()
	}
}

func (p *pacer) setPace(pace *simproto.Pace) {
	if p.conn == nil {
		return
	}
	p.clock.SetPace(pace)
	if p.paused && p.meter != nil {
		p.meter.Restart()
	}
	p.paused = pace.GetPaused()
}

func (p *pacer) tick(seconds float64, awaited bool) {
	if p.conn != nil {
		p.clock.Tick(seconds, awaited)
	}
}

func (p *pacer) reportLoad() {
	if p.conn == nil || p.meter == nil {
		return
	}
	if load := p.meter.Measure(); load != nil && p.conn.ReportLoad(load) != nil {
		p.conn.Close() // so that its reader notices too
	}
}

// wallTime is the time of day to the stack.
func (p *pacer) wallTime() time.Time {
	if p.clock == nil {
		return time.Now()
	}
	return p.clock.Now()
}

// stretch returns the wall time that a slowed stack takes for that long.
func (p *pacer) stretch(d time.Duration) time.Duration {
	if p.clock == nil {
		return d
	}
	return time.Duration(float64(d) / min(1, p.clock.Speed()))
}

// stackPollIsDue thins the polls out for work that gives the stack time to react. It allows for
// jitter, so that in real time every poll is due.
func (p *pacer) stackPollIsDue() bool {
	if p.clock == nil {
		return true
	}
	now := p.clock.Monotonic()
	if now-p.polled < pollPeriod*3/4 {
		return false
	}
	p.polled = now
	return true
}
