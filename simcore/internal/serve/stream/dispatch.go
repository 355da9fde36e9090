package stream

import (
	"slices"
	"time"
)

const (
	// inlineConnections is how many connections the world's goroutine writes to itself. Each takes
	// about ten microseconds, which would add up to much of a tick for a large fleet.
	inlineConnections = 64
	// connectionsPerWorker is how many of the rest each worker goroutine writes to.
	connectionsPerWorker = 128
	// coalesceGap is the gap between ticks below which they are better sent several at a time.
	coalesceGap = time.Millisecond
)

// dispatch sends what a tick has queued for these connections, and never waits. Waking a
// writer costs more than the write, so that is left for sockets that are full or have TLS.
func (h *Hub) dispatch(connections []*connection, ended time.Time) {
	coalesce := ended.Sub(h.dispatched) < coalesceGap
	h.dispatched = ended
	ready := connections[:0]
	for _, c := range connections {
		if o := c.frameWriter.Load(); o == nil || o.tryWrite == nil || coalesce {
			c.queue.signal()
			continue
		}
		pending := c.dispatching.Swap(true) // a worker of an earlier tick has yet to reach it
		if !pending {
			ready = append(ready, c)
		}
	}
	own := min(len(ready), inlineConnections)
	for share := range slices.Chunk(ready[own:], connectionsPerWorker) {
		share = slices.Clone(share)
		h.sockets.Go(func() { deliver(share) })
	}
	deliver(ready[:own])
}

func deliver(connections []*connection) {
	for _, c := range connections {
		c.dispatching.Store(false)
		if !c.isClosed() {
			c.frameWriter.Load().offer()
		}
	}
}
