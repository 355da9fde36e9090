package stackclock

import (
	"time"

	simproto "paddock/proto"
)

const (
	// window is the stack's time that a measurement covers. In a shorter one, the rush of
	// all stacks after one tick would look like overload, however slowly the world ran.
	window = 200 * time.Millisecond
	// reportPeriod is the longest real time between reports, so that the core knows that the last still holds.
	reportPeriod = 2 * time.Second
	// leastSlack is the share of its time that a thread is taken to have to spare, even if it never rests.
	leastSlack = 0.25
	// mostCPUs is how many CPU cores a stack is owed at most. One that has gone wrong, and spins on
	// many threads, therefore cannot slow the world without end.
	mostCPUs = 8
)

// usage is how long a thread has run, and how long it has been ready to run but had to wait.
type usage struct{ ran, waited time.Duration }

// Meter measures how hard a stack finds it to keep up with its clock. It belongs to one goroutine.
type Meter struct {
	clock   *Clock
	threads *threads
	// The measurement that is under way began at these times.
	real, stack time.Duration
	reported    time.Duration // in real time
}

// NewMeter measures all processes below this one. It fails if the kernel keeps no such figures.
func NewMeter(clock *Clock) (*Meter, error) {
	threads, err := watchThreads()
	if err != nil {
		return nil, err
	}
	return &Meter{clock: clock, threads: threads}, nil
}

// Restart begins the first measurement, or one afresh after a pause.
func (m *Meter) Restart() {
	m.real, m.stack = m.clock.kernel(), m.clock.Monotonic()
	m.threads.sample()
}

// Measure returns a report if one is due, and otherwise nil. Call it a few times a second.
func (m *Meter) Measure() *simproto.Load {
	now, stack := m.clock.kernel(), m.clock.Monotonic()
	wall, simulated := now-m.real, stack-m.stack
	switch {
	case simulated >= window:
		m.real, m.stack, m.reported = now, stack, now
		return &simproto.Load{Speed: simulated.Seconds() / wall.Seconds(), Strain: strain(m.threads.sample(), wall, simulated)}
	case now-m.reported >= reportPeriod:
		m.reported = now
		return &simproto.Load{}
	}
	return nil
}

// strain compares each thread with itself on a CPU core of its own, in real time. There it would
// be idle for part of the time. The result is the greatest share of that slack which any has lost.
func strain(threads []usage, wall, simulated time.Duration) (worst float64) {
	total := 0.0
	for _, used := range threads {
		alone := used.ran.Seconds() / simulated.Seconds()
		busy := min(1, (used.ran+used.waited).Seconds()/wall.Seconds())
		worst = max(worst, (busy-alone)/max(1-alone, leastSlack))
		total += alone
	}
	if total > mostCPUs {
		return 0
	}
	return min(worst, 1)
}
