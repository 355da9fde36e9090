package alarm

import (
	"sync"
	"time"
)

// Ticker is like time.Ticker, but each period counts from the tick before.
type Ticker struct {
	// C holds one tick at most.
	C <-chan struct{}

	mu     sync.Mutex
	alarm  Alarm
	closed bool
}

// NewTicker returns one that runs until it is closed.
func NewTicker(period time.Duration) *Ticker {
	ticks := make(chan struct{}, 1)
	t := &Ticker{C: ticks}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.alarm = New(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.closed {
			return
		}
		t.alarm.Set(period)
		select {
		case ticks <- struct{}{}:
		default:
		}
	})
	t.alarm.Set(period)
	return t
}

// Close stops the ticks.
func (t *Ticker) Close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.alarm.Close()
}
