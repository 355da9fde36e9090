package server

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/encoding/protowire"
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

// Field numbers of the envelope that packets travel in.
const (
	fieldBatch    = 6 // of ServerMessage
	fieldPackets  = 1 // of Batch, like the rest
	fieldTime     = 2
	fieldAwaiting = 3
	fieldDropped  = 4
	fieldWallTime = 5
)

// entry is one ServerMessage, or the packets of one tick.
type entry struct {
	// data is the message, or the packets as fields of a Batch.
	data    []byte
	message bool
	view    bool // the message is an observer's Fleet
	heard   bool // the message is another robot's broadcast
	thinned bool
	charged int // bytes of the queue's held

	packets  []packetInfo
	step     int64
	time     float64
	wallTime int64 // ns since 1970
	awaiting bool
}

// packetInfo says whether a packet must survive when its tick is dropped.
type packetInfo struct {
	link         *link // for the world's goroutine only
	odometry     bool
	contactBegan bool
}

// queue holds what waits for one socket. The world's goroutine fills it and never
// blocks; the connection's outlet empties it.
type queue struct {
	filled  chan struct{} // holds a token while the writer has something to do
	allHeld *atomic.Int64 // the sum of held over all queues

	mu      sync.Mutex
	kept    []*entry // older than all of recent, and never dropped
	recent  []*entry
	spare   []*entry
	ticks   int // whole ticks in recent
	bytes   int // of those
	fixed   int // bytes of thinned ticks, and of messages other than views
	views   int
	heard   heardLoad
	dropped uint64 // packets, ever

	held     int // bytes of memory, spare entries and gathered included
	gathered int

	// twins decides, by topic, which broadcasts come here. It belongs to the world's goroutine.
	twins map[string]*twin
}

func newQueue(allHeld *atomic.Int64) *queue {
	return &queue{filled: make(chan struct{}, 1), allHeld: allHeld}
}

// blank returns an empty entry for a tick.
func (q *queue) blank() *entry {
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

func (e *entry) add(packet []byte, info packetInfo) {
	e.data = protowire.AppendBytes(protowire.AppendTag(e.data, fieldPackets, protowire.BytesType), packet)
	e.packets = append(e.packets, info)
}

// push adds an entry. A message wakes the writer; a tick waits for Server.dispatch.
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

// count books an entry in, or with sign -1 out.
func (q *queue) count(e *entry, sign int) {
	if e.view { // there is one at most, which may be of any size
		q.views += sign
		return
	}
	if e.heard {
		q.heard.messages += sign
		q.heard.bytes += sign * len(e.data)
	}
	if e.message || e.thinned {
		q.fixed += sign * (len(e.data) + entryOverhead)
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

// thin returns what must survive of a tick, or nil: the start of each contact, and
// odometry that nothing newer follows, without scans or IMU.
func (e *entry) thin() *entry {
	var rest *entry
	data := e.data
	for _, info := range e.packets {
		packet, size := protowire.ConsumeBytes(data[1:])
		data = data[1+size:]
		info.link.dropped++
		if info.contactBegan || info.odometry && info.link.odomStep == e.step {
			if rest == nil {
				rest = &entry{thinned: true, time: e.time, wallTime: e.wallTime}
			}
			rest.add(withoutBulk(packet), packetInfo{})
		}
	}
	return rest
}

// withoutBulk copies a SensorPacket, but for imu (4), lidar (5) and more_lidars (7).
func withoutBulk(packet []byte) []byte {
	var rest []byte
	for len(packet) > 0 {
		field, _, size := protowire.ConsumeField(packet)
		if field != 4 && field != 5 && field != 7 {
			rest = append(rest, packet[:size]...)
		}
		packet = packet[size:]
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
	return q.fixed > maxKeptBytes
}

func (q *queue) holdsView() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.views > 0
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
		packet, _ := protowire.ConsumeBytes(e.data[1:])
		frame = append(frame, packet...)
		q.pop()
	default:
		frame, start = q.takeBatch(frame)
	}
	return frame, start, q.oldest() != nil
}

// takeBatch joins the oldest ticks into one ServerMessage.
func (q *queue) takeBatch(frame []byte) (_ []byte, start int) {
	var room [1 + 5]byte // for the tag and the length, which is known last
	frame = append(frame, room[:]...)
	body := len(frame)
	frame = protowire.AppendFixed64(protowire.AppendTag(frame, fieldWallTime, protowire.Fixed64Type), uint64(q.oldest().wallTime))
	var time float64
	var awaiting bool
	for e := q.oldest(); e != nil && !e.message && !awaiting && len(frame) < batchBytes; e = q.oldest() {
		frame, time, awaiting = append(frame, e.data...), e.time, e.awaiting
		q.pop()
	}
	frame = protowire.AppendFixed64(protowire.AppendTag(frame, fieldTime, protowire.Fixed64Type), math.Float64bits(time))
	if awaiting {
		frame = protowire.AppendVarint(protowire.AppendTag(frame, fieldAwaiting, protowire.VarintType), 1)
	}
	if q.dropped > 0 {
		frame = protowire.AppendVarint(protowire.AppendTag(frame, fieldDropped, protowire.VarintType), q.dropped)
	}
	header := protowire.AppendVarint(protowire.AppendTag(room[:0], fieldBatch, protowire.BytesType), uint64(len(frame)-body))
	start = body - len(header)
	copy(frame[start:], header)
	return frame, start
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
