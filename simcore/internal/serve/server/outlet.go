package server

import (
	"bufio"
	"encoding/binary"
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"paddock/internal/rawsocket"
)

const (
	// frameRoom is the longest header of a WebSocket frame from a server.
	frameRoom = 10
	// keptBufferBytes is the most that an outlet keeps of the buffer that a large frame needed.
	keptBufferBytes = 4 * batchBytes
)

// outlet is the writing side of a WebSocket. It frames messages itself, since the library
// cannot stop in mid-frame without waiting. The library's control frames pass through Write,
// which keeps them out of ours.
type outlet struct {
	net.Conn
	queue *queue
	bare  bool
	sent  *atomic.Int64

	mu     sync.Mutex       // held while writing
	eager  func([]byte) int // nil if every write may have to wait
	buffer []byte
	unsent []byte // the end of buffer
	ended  bool   // a Close frame has gone out, which no data may follow (RFC 6455, section 5.5.1)
}

// hijacker gives the WebSocket library an outlet in place of the connection.
type hijacker struct {
	http.ResponseWriter
	outlet *outlet
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.outlet.Conn, h.outlet.eager = conn, rawsocket.EagerWriter(conn)
	return h.outlet, buffers, nil
}

// offer sends the next frame if that needs no waiting, and leaves the rest to the connection's writer.
func (o *outlet) offer() {
	done := false
	if o.eager != nil && o.mu.TryLock() {
		if len(o.unsent) == 0 {
			more := o.load()
			if len(o.unsent) > 0 {
				o.unsent = o.unsent[o.eager(o.unsent):]
			}
			done = !more && len(o.unsent) == 0
		}
		o.mu.Unlock()
	}
	if !done {
		o.queue.signal()
	}
}

// send writes the next frame, however long that takes.
func (o *outlet) send() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.finishFrame(); err != nil {
		return err
	}
	if o.load() {
		o.queue.signal()
	}
	return o.finishFrame()
}

func (o *outlet) Write(controlFrame []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.finishFrame(); err != nil {
		return 0, err
	}
	const finalClose = 0x88
	if len(controlFrame) > 0 && controlFrame[0] == finalClose {
		o.ended = true
	}
	return o.Conn.Write(controlFrame)
}

func (o *outlet) finishFrame() error {
	if len(o.unsent) == 0 {
		return nil
	}
	written, err := o.Conn.Write(o.unsent)
	o.unsent = o.unsent[written:]
	return err
}

// load makes the queue's next message the unsent frame, and reports whether more wait.
func (o *outlet) load() (more bool) {
	if o.ended {
		return false
	}
	if cap(o.buffer) > keptBufferBytes && len(o.buffer) < keptBufferBytes/4 {
		o.buffer = nil
	}
	var header [frameRoom]byte
	var start int
	o.buffer, start, more = o.queue.take(append(o.buffer[:0], header[:]...), o.bare)
	size := len(o.buffer) - start
	if size == 0 {
		return more
	}
	o.sent.Add(int64(size))
	filled := appendFrameHeader(header[:0], size)
	o.unsent = o.buffer[start-len(filled):]
	copy(o.unsent, filled)
	return more
}

// appendFrameHeader starts a whole binary message (RFC 6455, section 5.2).
func appendFrameHeader(b []byte, size int) []byte {
	const finalBinary, twoBytes, eightBytes = 0x82, 126, 127
	switch {
	case size < twoBytes:
		return append(b, finalBinary, byte(size))
	case size <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, finalBinary, twoBytes), uint16(size))
	}
	return binary.BigEndian.AppendUint64(append(b, finalBinary, eightBytes), uint64(size))
}
