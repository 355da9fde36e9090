package zenoh

import (
	"bufio"
	"context"
	"encoding/binary"
	"net"
	"runtime"
	"time"
)

// priority orders messages, here and in routers. A lower number goes first, also between two
// fragments of another message.
type priority byte

const (
	control    priority = 0
	data       priority = 5
	dataLow    priority = 6
	background priority = 7
	priorities          = 8
)

// priorityFor keeps readings of a few kilobytes ahead of point clouds, and those ahead of images.
func priorityFor(size int) priority {
	switch {
	case size <= 48<<10:
		return data
	case size <= 1<<20:
		return dataLow
	}
	return background
}

const (
	// Past either limit, a publisher's oldest unsent messages are dropped, but never its newest.
	maxWaitingBytes    = 1 << 20
	maxWaitingMessages = 512
	// maxFrameHeader is the most bytes that start a frame or fragment.
	maxFrameHeader = 8
)

// message is a network message, in two parts so that a payload need not be copied.
type message struct {
	head, payload []byte
	// publisher is nil for a message that cannot be dropped.
	publisher *Publisher
	next      *message
}

func (m *message) size() int { return len(m.head) + len(m.payload) }

// lane is the queue of one priority.
type lane struct {
	first, last *message
	sent        int // bytes of the first message that have left as fragments
	sequence    uint64
}

// link is one connection to a router.
type link struct {
	conn     net.Conn
	in       *bufio.Reader
	tryWrite func([]byte) int // nil if the system cannot write without waiting
	wake     chan struct{}

	// The handshake sets these.
	batchSize     int
	sequenceMask  uint64
	hasPriorities bool
	lease         time.Duration // the router's

	// The session's lock guards the rest.
	lanes     [priorities]lane
	heldBytes int    // of messages that cannot be dropped
	batch     []byte // the buffer that is reused
	unsent    []byte // the end of the batch, if the socket was full
	writing   bool   // the writing goroutine has the socket and the batch
	queries   map[uint64]func(Sample)
	lastQuery uint32
	failure   error
}

// fail ends the connection.
func (l *link) fail(err error) {
	if l.failure == nil {
		l.failure = err
		go l.conn.Close() // it waits for the reader, whose handler may be the caller
	}
}

func (l *link) push(p priority, m *message) {
	if !l.hasPriorities {
		p = data
	}
	queue := &l.lanes[p]
	if m.next = nil; queue.first == nil {
		queue.first = m
	} else {
		queue.last.next = m
	}
	queue.last = m
	owner := m.publisher
	if owner == nil {
		l.heldBytes += m.size()
		return
	}
	owner.waiting++
	owner.waitingBytes += m.size()
	var previous *message
	for old := queue.first; old != m && (owner.waiting > maxWaitingMessages || owner.waitingBytes > maxWaitingBytes); {
		next := old.next
		if begun := previous == nil && queue.sent > 0; old.publisher == owner && !begun {
			l.remove(queue, previous, old)
		} else {
			previous = old
		}
		old = next
	}
}

// remove takes a message that has been sent or dropped out of its lane.
func (l *link) remove(queue *lane, previous, m *message) {
	if previous == nil {
		queue.first, queue.sent = m.next, 0
	} else {
		previous.next = m.next
	}
	if queue.first == nil {
		queue.last = nil
	}
	m.next = nil
	if m.publisher == nil {
		l.heldBytes -= m.size()
	} else {
		m.publisher.release(m)
	}
}

func (l *link) discard() {
	for p := range l.lanes {
		for queue := &l.lanes[p]; queue.first != nil; {
			l.remove(queue, nil, queue.first)
		}
	}
}

// fill returns the next batch from the lanes up to lowest, or nil if they are empty.
func (l *link) fill(lowest priority) []byte {
	b := binary.LittleEndian.AppendUint16(l.batch[:0], 0) // the length, which is set last
lanes:
	for p := range lowest + 1 {
		queue := &l.lanes[p]
		for framed := false; queue.first != nil; framed = true {
			m, room := queue.first, l.batchSize-len(b)-maxFrameHeader
			if queue.sent > 0 || m.size() > room {
				if len(b) == lengthSize {
					b = l.appendFragment(b, p, room)
				}
				break lanes
			}
			if !framed {
				b = l.appendHeader(b, frameMessage, p, false)
			}
			b = append(append(b, m.head...), m.payload...)
			l.remove(queue, nil, m)
		}
	}
	if l.batch = b; len(b) == lengthSize {
		return nil
	}
	binary.LittleEndian.PutUint16(b, uint16(len(b)-lengthSize))
	return b
}

func (l *link) appendFragment(b []byte, p priority, room int) []byte {
	queue := &l.lanes[p]
	m, from := queue.first, queue.sent
	to, header := min(from+room, m.size()), byte(fragmentMessage)
	if to < m.size() {
		header |= flagMore
	}
	b = l.appendHeader(b, header, p, from == 0)
	split := len(m.head)
	b = append(b, m.head[min(from, split):min(to, split)]...)
	b = append(b, m.payload[max(from-split, 0):max(to-split, 0)]...)
	if queue.sent = to; to == m.size() {
		l.remove(queue, nil, m)
	}
	return b
}

func (l *link) appendHeader(b []byte, header byte, p priority, firstFragment bool) []byte {
	queue := &l.lanes[p]
	b = appendNumber(append(b, header|flagReliable|flagExtended), queue.sequence)
	queue.sequence = (queue.sequence + 1) & l.sequenceMask
	if firstFragment {
		b = append(b, extFirst|flagExtended)
	}
	return append(b, extLane, byte(p))
}

// flush offers small messages to the socket on the caller's goroutine, which spares a wake-up. It
// leaves large ones, and whatever the socket refuses, to the writing goroutine. The caller holds the lock.
func (s *Session) flush() {
	l := s.link
	if l == nil || l.writing {
		return
	}
	for l.tryWrite != nil && len(l.unsent) == 0 {
		batch := l.fill(data)
		if batch == nil {
			if l.lanes[dataLow].first == nil && l.lanes[background].first == nil {
				return
			}
			break
		}
		l.unsent = batch[l.tryWrite(batch):]
	}
	l.writing = true
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// write is the writing goroutine. When ctx ends, it sends what is queued and a farewell.
func (s *Session) write(ctx context.Context, l *link, stop <-chan struct{}) {
	keepAlive := time.NewTicker(keepAlivePeriod)
	defer keepAlive.Stop()
	for {
		select {
		case <-l.wake:
			s.drain(l, nil)
		case <-keepAlive.C:
			s.drain(l, batchOf(keepAliveMessage))
		case <-ctx.Done():
			s.drain(l, batchOf(closeMessage|flagSession, 0))
			return
		case <-stop:
			return
		}
	}
}

// drain writes until the lanes are empty, and then writes last, if that is not nil.
func (s *Session) drain(l *link, last []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l.writing = true
	for {
		batch := l.unsent
		if l.unsent = nil; len(batch) == 0 {
			batch = l.fill(background)
		}
		if batch == nil {
			batch, last = last, nil
		}
		if batch == nil {
			l.writing = false
			return
		}
		s.mu.Unlock()
		_, err := l.conn.Write(batch)
		runtime.Gosched() // a bridge has one thread, and its ticks must not wait for an image
		s.mu.Lock()
		if err != nil {
			return // the reader finds out why
		}
	}
}
