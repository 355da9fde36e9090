package stream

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
	// keptBufferBytes is the most that a frameWriter keeps of the buffer that a large frame needed.
	keptBufferBytes = 4 * batchBytes
)

// frameWriter is the writing side of a WebSocket. It frames messages itself, since the library
// cannot stop in mid-frame without waiting. The library's control frames pass through Write,
// which keeps them out of ours.
type frameWriter struct {
	net.Conn
	queue *queue
	bare  bool
	sent  *atomic.Int64

	mu       sync.Mutex       // held while writing
	tryWrite func([]byte) int // nil if every write may have to wait
	buffer   []byte
	unsent   []byte // the end of buffer
	ended    bool   // a Close frame has gone out, which no data may follow (RFC 6455, section 5.5.1)
}

// hijacker gives the WebSocket library the connection under a wrapped ResponseWriter, or in its place a frameWriter if it has one.
type hijacker struct {
	http.ResponseWriter
	frameWriter *frameWriter
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil || h.frameWriter == nil {
		return conn, buffers, err
	}
	h.frameWriter.Conn, h.frameWriter.tryWrite = rawsocket.Wrap(conn), rawsocket.NonblockingWriter(conn)
	return h.frameWriter, buffers, nil
}

// offer sends the next frame if that needs no waiting, and leaves the rest to the connection's writer.
func (fw *frameWriter) offer() {
	done := false
	if fw.tryWrite != nil && fw.mu.TryLock() {
		if len(fw.unsent) == 0 {
			more := fw.load()
			if len(fw.unsent) > 0 {
				fw.unsent = fw.unsent[fw.tryWrite(fw.unsent):]
			}
			done = !more && len(fw.unsent) == 0
		}
		fw.mu.Unlock()
	}
	if !done {
		fw.queue.signal()
	}
}

// send writes the next frame, however long that takes.
func (fw *frameWriter) send() error {
	fw.mu.Lock()
	defer fw.mu.Unlock()
	if err := fw.finishFrame(); err != nil {
		return err
	}
	if fw.load() {
		fw.queue.signal()
	}
	return fw.finishFrame()
}

func (fw *frameWriter) Write(controlFrame []byte) (int, error) {
	fw.mu.Lock()
	defer fw.mu.Unlock()
	if err := fw.finishFrame(); err != nil {
		return 0, err
	}
	const finalClose = 0x88
	if len(controlFrame) > 0 && controlFrame[0] == finalClose {
		fw.ended = true
	}
	return fw.Conn.Write(controlFrame)
}

func (fw *frameWriter) finishFrame() error {
	if len(fw.unsent) == 0 {
		return nil
	}
	written, err := fw.Conn.Write(fw.unsent)
	fw.unsent = fw.unsent[written:]
	return err
}

// load makes the queue's next message the unsent frame, and reports whether more wait.
func (fw *frameWriter) load() (more bool) {
	if fw.ended {
		return false
	}
	if cap(fw.buffer) > keptBufferBytes && len(fw.buffer) < keptBufferBytes/4 {
		fw.buffer = nil
	}
	var header [frameRoom]byte
	var start int
	fw.buffer, start, more = fw.queue.take(append(fw.buffer[:0], header[:]...), fw.bare)
	size := len(fw.buffer) - start
	if size == 0 {
		return more
	}
	fw.sent.Add(int64(size))
	filled := appendFrameHeader(header[:0], size)
	fw.unsent = fw.buffer[start-len(filled):]
	copy(fw.unsent, filled)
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
