package ros1

import (
	"io"
	"net"
	"slices"
	"sync"

	"paddock/internal/rawsocket"
)

// sendBuffer caps what the kernel holds for a subscriber, in bytes. Left alone, it grows to
// minutes of a topic, and a subscriber that lags would get those before anything new.
const sendBuffer = 128 << 10

// outlet sends one topic to one subscriber. A frame goes straight to the socket if there is
// room, which keeps the order between topics and wakes no goroutine. Otherwise it waits in
// a queue, from which the oldest are lost.
type outlet struct {
	conn     *net.TCPConn
	tryWrite func([]byte) int
	depth    int
	wake     chan struct{}

	mu    sync.Mutex
	stats connection
	begun []byte // the rest of the frame that is being written; nil when the socket is free
	queue [][]byte
}

// newOutlet leaves Go's TCP_NODELAY on, whether or not the subscriber asked for it.
func newOutlet(conn *net.TCPConn, stats connection, depth int) *outlet {
	_ = conn.SetWriteBuffer(sendBuffer) // only a refinement
	tryWrite := rawsocket.EagerWriter(conn)
	if tryWrite == nil {
		tryWrite = func([]byte) int { return 0 }
	}
	return &outlet{conn: conn, tryWrite: tryWrite, depth: depth, stats: stats, wake: make(chan struct{}, 1)}
}

// send never waits. keep returns a copy of the frame that will not change.
func (o *outlet) send(frame []byte, keep func() []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.begun != nil {
		if len(o.queue) == o.depth {
			o.queue = slices.Delete(o.queue, 0, 1)
		}
		o.queue = append(o.queue, keep())
		return
	}
	o.stats.count(len(frame))
	if written := o.tryWrite(frame); written < len(frame) {
		o.begun = keep()[written:]
		o.wake <- struct{}{} // has room, since run took the last one before it cleared begun
	}
}

// run writes what had to wait, until the connection ends.
func (o *outlet) run() {
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_, _ = io.CopyN(io.Discard, o.conn, maxHeader) // a subscriber has nothing more to say
		_ = o.conn.Close()
	}()
	for {
		select {
		case <-gone:
			return
		case <-o.wake:
			if o.drain() != nil {
				_ = o.conn.Close() // which ends the reader
			}
		}
	}
}

func (o *outlet) drain() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.begun != nil {
		data := o.begun
		o.mu.Unlock()
		_, err := o.conn.Write(data)
		o.mu.Lock()
		if err != nil {
			return err
		}
		if o.begun = nil; len(o.queue) > 0 {
			o.begun = o.queue[0]
			o.queue = slices.Delete(o.queue, 0, 1)
			o.stats.count(len(o.begun))
		}
	}
	return nil
}

func (o *outlet) describe() connection {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.stats
}
