package stream

import (
	"sync/atomic"
	"time"

	"paddock/simcore/internal/sim/world"
)

// A frame costs one, and one more for each command in it and each costOfBytes.
const (
	costOfBytes = 256
	// A connection may spend baseAllowance, and allowancePerRobot for each of its robots,
	// in every tick, or in a tick's length of wall time if that ends sooner.
	baseAllowance     = 64
	allowancePerRobot = 4
)

// throttle slows the reading of a client that floods, so that TCP pushes back on it
// and the world's goroutine stays free for the others.
type throttle struct {
	steps *atomic.Int64
	step  int64
	since time.Time
	spent int
}

func (t *throttle) spend(cost int, c *connection) {
	if step := t.steps.Load(); step != t.step || time.Since(t.since) >= world.Tick {
		t.step, t.since, t.spent = step, time.Now(), 0
	}
	t.spent += cost
	if allowance := baseAllowance + allowancePerRobot*int(c.robots.Load()); t.spent > allowance {
		c.pauseReading(time.Duration(t.spent/allowance) * world.Tick)
	}
}

func (c *connection) pauseReading(length time.Duration) {
	select {
	case <-time.After(min(length, longestPause)):
	case <-c.closed:
	}
}

const (
	// longestPause leaves a connection time to answer pings.
	longestPause = time.Second
	// maxWaitingRequests is how many of one connection's requests may be ahead of the next tick.
	maxWaitingRequests = 16
	// backoffFactor gives one connection's requests about a fifth of the world's time.
	backoffFactor = 4
)

// requestGate slows requests by the time that they take, which their size does not tell:
// a Join in a full map searches the whole floor.
type requestGate struct {
	waiting chan struct{}
	taken   atomic.Int64 // ns spent on the world's goroutine since the reader last paused
}

func newRequestGate() *requestGate {
	return &requestGate{waiting: make(chan struct{}, maxWaitingRequests)}
}

// submit is Hub.post for a connection's reader.
func (g *requestGate) submit(h *Hub, c *connection, request func()) {
	if g.taken.Load() > int64(time.Millisecond) {
		c.pauseReading(backoffFactor * time.Duration(g.taken.Swap(0)))
	}
	select {
	case g.waiting <- struct{}{}:
	case <-c.closed:
		return
	}
	h.post(func() {
		began := time.Now()
		request()
		g.taken.Add(int64(time.Since(began)))
		<-g.waiting
	})
}
