package ros1

import (
	"io"
	"net"
	"slices"
	"sync"

	"paddock/internal/rawsocket"
)

// sendBuffer limits the kernel's send buffer for a subscriber, in bytes. By default it can grow to
// hold minutes of a topic, and a slow subscriber would get all of that before anything new.
const sendBuffer = 128 << 10

// subscriberConn sends one topic to one subscriber. A frame goes straight to the socket if there is
// room, which keeps the order between topics and wakes no goroutine. Otherwise it waits in a bounded
// queue, which drops the oldest frames.
type subscriberConn struct {
	conn     *net.TCPConn
	tryWrite func([]byte) int
	depth    int
	wake     chan struct{}

	mu     sync.Mutex
	stats  connection
	unsent []byte // the rest of the frame that is being written; nil when the socket is free
	queue  [][]byte
}

// newSubscriberConn leaves Go's TCP_NODELAY on, whether or not the subscriber asked for it.
func newSubscriberConn(conn *net.TCPConn, stats connection, depth int) *subscriberConn {
	_ = conn.SetWriteBuffer(sendBuffer) // the connection works without it
	tryWrite := rawsocket.NonblockingWriter(conn)
	if tryWrite == nil {
		tryWrite = func([]byte) int { return 0 }
	}
	return &subscriberConn{conn: conn, tryWrite: tryWrite, depth: depth, stats: stats, wake: make(chan struct{}, 1)}
}

// send writes or queues a frame without blocking. It calls keep if it needs a copy of the frame that
// will not change.
func (sc *subscriberConn) send(frame []byte, keep func() []byte) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if sc.unsent != nil {
		if len(sc.queue) == sc.depth {
			sc.queue = slices.Delete(sc.queue, 0, 1)
		}
		sc.queue = append(sc.queue, keep())
		return
	}
	sc.stats.count(len(frame))
	written := sc.tryWrite(frame)
	if written < len(frame) {
		sc.unsent = keep()[written:]
		sc.wake <- struct{}{} // never blocks: run received the previous signal before it cleared unsent
	}
}

// run writes the frames that send could not write at once, until the connection ends.
func (sc *subscriberConn) run() {
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_, _ = io.CopyN(io.Discard, sc.conn, maxHeader) // a subscriber sends nothing after its header, so this waits for the close
		_ = sc.conn.Close()
	}()
	for {
		select {
		case <-gone:
			return
		case <-sc.wake:
			if err := sc.drain(); err != nil {
				_ = sc.conn.Close() // this ends the reading goroutine too
			}
		}
	}
}

func (sc *subscriberConn) drain() error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	for sc.unsent != nil {
		data := sc.unsent
		sc.mu.Unlock()
		_, err := sc.conn.Write(data)
		sc.mu.Lock()
		if err != nil {
			return err
		}
		sc.unsent = nil
		if len(sc.queue) > 0 {
			sc.unsent = sc.queue[0]
			sc.queue = slices.Delete(sc.queue, 0, 1)
			sc.stats.count(len(sc.unsent))
		}
	}
	return nil
}

func (sc *subscriberConn) describe() connection {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	return sc.stats
}
