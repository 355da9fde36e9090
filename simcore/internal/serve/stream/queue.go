package stream

import (
	"slices"
	"sync"
	"sync/atomic"

	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
)

const (
	// queueTicks is how far a client may fall behind before it loses packets: one second.
	queueTicks = 100
	// queueBytes ends that second early for a stream of more than 64 MB/s.
	queueBytes = 64 << 20
	// maxKeptBytes bounds what cannot be dropped. Past it the connection ends instead.
	maxKeptBytes = 32 << 20
	// entryOverhead is roughly what an entry takes beside its data.
	entryOverhead = 128
	// batchBytes is the size at which a Batch takes in no further tick.
	batchBytes = 256 << 10
	// spareEntries are kept for reuse, so that a steady stream allocates nothing.
	spareEntries = 16
)

// entry is one ServerMessage, or the packets of one tick.
type entry struct {
	// data is the message, or the packets as fields of a Batch.
	data    []byte
	message bool
	fleet   bool // the message is an observer's Fleet
	heard   bool // the message is another robot's broadcast
	thinned bool
	charged int // bytes of the queue's held

	packets  []packetInfo
	step     int64
	time     float64
	wallTime int64 // ns since 1970
	awaiting bool
	gathered bool // it waits for a later tick
}

// packetInfo says whether a packet must survive when its tick is dropped.
type packetInfo struct {
	session *session // for the world's goroutine only
	// durable are the sensors in the packet whose newest reading is never dropped.
	durable      sensor.Set
	contactBegan bool
}

// queue holds what waits for one socket. The world's goroutine fills it and never
// blocks; the connection's frameWriter empties it.
type queue struct {
	filled  chan struct{} // wakes the writer
	allHeld *atomic.Int64 // the sum of held over all queues

	mu               sync.Mutex
	kept             []*entry // older than all of recent, and never dropped
	recent           []*entry
	spare            []*entry
	ticks            int // whole ticks in recent
	bytes            int // of those
	undroppableBytes int // bytes of thinned ticks, and of messages other than Fleets
	fleets           int
	heard            broadcastLoad
	dropped          uint64 // packets, ever

	held      int // bytes of memory, spare entries and scanBytes included
	scanBytes int
}

func newQueue(allHeld *atomic.Int64) *queue {
	return &queue{filled: make(chan struct{}, 1), allHeld: allHeld}
}

// newTick returns an empty entry for a tick.
func (q *queue) newTick() *entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	last := len(q.spare) - 1
	if last < 0 {
		return &entry{}
	}
	e := q.spare[last]
	q.spare[last], q.spare = nil, q.spare[:last]
	*e = entry{data: e.data[:0], packets: e.packets[:0], charged: e.charged}
	return e
}

func (e *entry) add(encoded []byte, info packetInfo) {
	e.data = packet.AppendToBatch(e.data, encoded)
	e.packets = append(e.packets, info)
}

// push adds an entry. A message wakes the writer; a tick waits for Hub.dispatch.
func (q *queue) push(e *entry) {
	wake := e.message
	q.mu.Lock()
	q.recent = append(q.recent, e)
	q.count(e, 1)
	q.charge(&e.charged, e.memory())
	q.mu.Unlock()
	if wake {
		q.signal()
	}
}

func (q *queue) signal() {
	select {
	case q.filled <- struct{}{}:
	default:
	}
}

// count adds an entry to the queue's totals, or with sign -1 takes it out.
func (q *queue) count(e *entry, sign int) {
	if e.fleet { // there is one at most, which may be of any size
		q.fleets += sign
		return
	}
	if e.heard {
		q.heard.messages += sign
		q.heard.bytes += sign * len(e.data)
	}
	if e.message || e.thinned {
		q.undroppableBytes += sign * (len(e.data) + entryOverhead)
		return
	}
	q.ticks += sign
	q.bytes += sign * len(e.data)
}

// trim thins the oldest ticks until at most limit are whole, and returns how many packets lost readings.
func (q *queue) trim(limit int) (dropped int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.ticks > limit || q.ticks > 1 && q.bytes > queueBytes {
		oldest := q.recent[0]
		q.recent = slices.Delete(q.recent, 0, 1)
		if oldest.message {
			q.kept = append(q.kept, oldest)
			continue
		}
		dropped += len(oldest.packets)
		q.count(oldest, -1)
		if rest := oldest.thin(); rest != nil {
			q.kept = append(q.kept, rest)
			q.count(rest, 1)
			q.charge(&rest.charged, rest.memory())
		}
		q.recycle(oldest)
	}
	q.dropped += uint64(dropped)
	return dropped
}

// thin returns what must survive of a tick, or nil: the packets that start a contact or hold a
// durable sensor's newest reading, without their bulk.
func (e *entry) thin() *entry {
	var rest *entry
	data := e.data
	for _, info := range e.packets {
		var encoded []byte
		encoded, data = packet.CutFromBatch(data)
		info.session.dropped++
		if info.contactBegan || info.session.hasNewest(info.durable, e.step) {
			if rest == nil {
				rest = &entry{thinned: true, time: e.time, wallTime: e.wallTime}
			}
			rest.add(packet.Thin(encoded, info.session.isBulky), packetInfo{})
		}
	}
	return rest
}

func (q *queue) recycle(e *entry) {
	if !e.message && !e.thinned && len(q.spare) < spareEntries {
		clear(e.packets)
		q.spare = append(q.spare, e)
	} else {
		q.charge(&e.charged, 0)
	}
}

func (q *queue) overflowed() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.undroppableBytes > maxKeptBytes
}

func (q *queue) holdsFleet() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.fleets > 0
}

// take appends the next message, which begins at start and is empty if nothing waits.
func (q *queue) take(frame []byte, bare bool) (_ []byte, start int, more bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, start := q.oldest(), len(frame)
	switch {
	case e == nil:
	case e.message:
		frame = append(frame, e.data...)
		q.pop()
	case bare:
		only, _ := packet.CutFromBatch(e.data)
		frame = append(frame, only...)
		q.pop()
	default:
		frame, start = q.takeBatch(frame)
	}
	return frame, start, q.oldest() != nil
}

// takeBatch joins the oldest ticks into one ServerMessage.
func (q *queue) takeBatch(frame []byte) (_ []byte, start int) {
	batch := packet.Batch{WallTime: q.oldest().wallTime, Dropped: q.dropped}
	if q.oldest().gathered { // The delay counts from the first tick that was due.
		if i := slices.IndexFunc(q.recent, func(e *entry) bool { return !e.gathered }); i >= 0 && !q.recent[i].message {
			batch.WallTime = q.recent[i].wallTime
		}
	}
	frame = batch.Begin(frame)
	for e := q.oldest(); e != nil && !e.message && !batch.Awaiting && len(frame) < batchBytes; e = q.oldest() {
		frame, batch.Time, batch.Awaiting = append(frame, e.data...), e.time, e.awaiting
		q.pop()
	}
	return batch.End(frame)
}

func (q *queue) oldest() *entry {
	if len(q.kept) > 0 {
		return q.kept[0]
	}
	if len(q.recent) > 0 {
		return q.recent[0]
	}
	return nil
}

func (q *queue) pop() {
	e := q.oldest()
	if len(q.kept) > 0 {
		q.kept[0], q.kept = nil, q.kept[1:]
	} else {
		q.recent = slices.Delete(q.recent, 0, 1)
	}
	q.count(e, -1)
	q.recycle(e)
}
