package server

import (
	"slices"
	"time"
)

const (
	// ownShare is how many connections the world's goroutine writes to itself. Each takes
	// about ten microseconds, which would add up to much of a tick for a large fleet.
	ownShare = 64
	// courierShare is how many of the others one goroutine is started for.
	courierShare = 128
	// hurried is the gap between ticks below which they are better sent several at a time.
	hurried = time.Millisecond
)

// dispatch sends what a tick has queued for these connections, and never waits. Waking a
// writer costs more than the write, so that is left for sockets that are full or have TLS.
func (s *Server) dispatch(connections []*connection, ended time.Time) {
	inAHurry := ended.Sub(s.dispatched) < hurried
	s.dispatched = ended
	ready := connections[:0]
	for _, c := range connections {
		switch o := c.outlet.Load(); {
		case o == nil || o.eager == nil || inAHurry:
			c.queue.signal()
		case c.dispatching.CompareAndSwap(false, true): // or else a courier has yet to reach it
			ready = append(ready, c)
		}
	}
	own := min(len(ready), ownShare)
	for share := range slices.Chunk(ready[own:], courierShare) {
		share = slices.Clone(share)
		s.sockets.Go(func() { deliver(share) })
	}
	deliver(ready[:own])
}

func deliver(connections []*connection) {
	for _, c := range connections {
		c.dispatching.Store(false)
		if !c.isClosed() {
			c.outlet.Load().offer()
		}
	}
}
