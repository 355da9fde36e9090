package stackclock

import (
	"time"

	simproto "paddock/proto"
)

const (
	// A measurement covers window of the stack's time, but no more than longestWindow of real time.
	window        = 200 * time.Millisecond
	longestWindow = time.Second
	// leastWindow is the stack's time below which a measurement says nothing, as in a pause.
	leastWindow = 500 * time.Microsecond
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
	// The latest measurement ended at these times.
	real, stack time.Duration
}

// NewMeter measures all processes below this one. It fails if the kernel keeps no such figures.
func NewMeter(clock *Clock) (*Meter, error) {
	threads, err := watchThreads()
	return &Meter{clock: clock, threads: threads, real: clock.kernel(), stack: clock.Monotonic()}, err
}

// Measure returns the load since the last one that it returned, or nil if it is too early for the next.
func (m *Meter) Measure() *simproto.Load {
	real, stack := m.clock.kernel(), m.clock.Monotonic()
	wall, simulated := real-m.real, stack-m.stack
	if simulated < window && wall < longestWindow {
		return nil
	}
	m.real, m.stack = real, stack
	used := m.threads.sample()
	if simulated < leastWindow {
		return &simproto.Load{}
	}
	return &simproto.Load{Speed: simulated.Seconds() / wall.Seconds(), Strain: strain(used, wall, simulated)}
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
