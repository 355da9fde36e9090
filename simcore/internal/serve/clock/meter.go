package clock

import "time"

// span sums up the ticks that were admitted after start.
type span struct {
	start     time.Time
	simulated time.Duration
	busy      time.Duration
	ticks     int
}

// meter averages the real-time factor and tick cost over the last one to two windows.
type meter struct {
	previous, current span
	latest            time.Time     // when the latest tick was admitted
	gap               time.Duration // between the latest two ticks
}

func (m *meter) add(now time.Time, tick time.Duration) {
	if m.latest.IsZero() {
		m.previous.start, m.current.start, m.latest = now, now, now
		return
	}
	m.gap, m.latest = now.Sub(m.latest), now
	m.current.simulated += tick
	m.current.ticks++
	if now.Sub(m.current.start) >= window {
		m.previous, m.current = m.current, span{start: now}
	}
}

func (m *meter) read(now time.Time) (realTimeFactor float64, tickCost time.Duration) {
	ticks := m.previous.ticks + m.current.ticks
	if ticks == 0 {
		return 0, 0
	}
	tickCost = (m.previous.busy + m.current.busy) / time.Duration(ticks)
	// The ordinary wait for the next tick is no slowdown; anything beyond it is.
	overdue := max(now.Sub(m.latest)-m.gap, 0)
	elapsed := m.latest.Sub(m.previous.start) + overdue
	if overdue > window || elapsed <= 0 {
		return 0, tickCost
	}
	return float64(m.previous.simulated+m.current.simulated) / float64(elapsed), tickCost
}
