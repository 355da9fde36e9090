package stream

import (
	"cmp"
	"log/slog"
	"slices"
	"time"
	"unsafe"
)

// maxQueuedBytes bounds the memory of all queues together. Each has limits of its own, but
// thousands of stalled clients or observers would still add up to more than a machine has.
const maxQueuedBytes = 1 << 30

// laggingTicks is a backlog that no client reaches if it keeps up, even one that reads in bursts.
const laggingTicks = queueTicks / 4

// limitMemory does nothing until the queues are past their limit. Then it frees a quarter of
// that, from the fullest first and by the mildest of these measures that is enough.
func (h *Hub) limitMemory() {
	if h.queuedBytes.Load() <= h.maxQueuedBytes {
		return
	}
	if time.Since(h.warnedOfMemory) > time.Minute {
		h.warnedOfMemory = time.Now()
		slog.Warn("too much waits for clients to read it, so the slowest may lose packets or their connection", "limit_bytes", h.maxQueuedBytes)
	}
	for _, free := range []func(*connection){
		func(c *connection) { c.queue.dropSpares() },
		func(c *connection) { h.shorten(c, laggingTicks+int(c.grant.period)) },
		func(c *connection) {
			if len(c.sessions) == 0 { // observers are closed before controllers
				h.evict(c)
			}
		},
		func(c *connection) { h.shorten(c, 1) },
		h.evict,
	} {
		for _, c := range h.fullestFirst() {
			free(c)
			if h.queuedBytes.Load() <= h.maxQueuedBytes/4*3 {
				return
			}
		}
	}
}

func (h *Hub) shorten(c *connection, ticks int) {
	h.traffic.droppedPackets.Add(int64(c.queue.trim(ticks)))
	c.queue.dropSpares()
}

func (h *Hub) evict(c *connection) {
	if c.queue.heldBytes() > 0 {
		c.close(closePolicy, "too much waits for the core's clients, and much of it for this one: read faster, or ask for fewer scans")
		c.observer, h.listenersChanged = nil, true
		c.queue.discard()
	}
}

func (h *Hub) fullestFirst() []*connection {
	held := make(map[*connection]int, len(h.connections)) // noted first, since writers change it
	for _, c := range h.connections {
		held[c] = c.queue.heldBytes()
	}
	return slices.SortedFunc(slices.Values(h.connections), func(a, b *connection) int { return cmp.Compare(held[b], held[a]) })
}

// memory is what an entry takes. A broadcast counts for nothing: its hearers share one copy,
// and one robot's broadcasts must not get another's connection closed.
func (e *entry) memory() int {
	if e.heard {
		return 0
	}
	return entryOverhead + cap(e.data) + cap(e.packets)*int(unsafe.Sizeof(packetInfo{}))
}

// charge sets the bytes that one entry, or scanBytes, counts for. A reused entry seldom changes size,
// so a steady stream leaves the total, which all threads share, alone.
func (q *queue) charge(charged *int, bytes int) {
	if change := bytes - *charged; change != 0 {
		*charged, q.held = bytes, q.held+change
		q.allHeld.Add(int64(change))
	}
}

// setScanBytes counts the scans that wait for an observer's next Fleet.
func (q *queue) setScanBytes(bytes int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.charge(&q.scanBytes, bytes)
}

func (q *queue) heldBytes() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.held
}

func (q *queue) dropSpares() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.spare {
		q.charge(&e.charged, 0)
	}
	q.spare = nil
}

// discard frees all that the queue of a closed connection holds.
func (q *queue) discard() {
	q.mu.Lock()
	for q.oldest() != nil {
		q.pop()
	}
	q.charge(&q.scanBytes, 0)
	q.mu.Unlock()
	q.dropSpares()
}
