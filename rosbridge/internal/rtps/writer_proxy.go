package rtps

import (
	"maps"
	"slices"
	"time"
)

const (
	// nackPause is the least time between two requests for missing samples. Without it, a writer that
	// answers each request with a heartbeat would cause a storm of both.
	nackPause = 5 * time.Millisecond
	// stalePeriod is how long held samples are kept while their writer sends none.
	stalePeriod = 10 * time.Second
	// maxNackFrags is how many incomplete samples one request asks about.
	maxNackFrags = 8
)

// writerProxy is a reader's state for one matched writer. It puts the writer's samples in order.
type writerProxy struct {
	*remote
	reader *Reader

	next   int64 // every earlier sequence number has been delivered or given up
	last   int64 // the highest sequence number that the writer is known to have
	synced bool  // a heartbeat has arrived
	// held has the samples that arrived out of order or in part, from next to next+setSize-1.
	held map[int64]*reassembly

	lastCount    uint32 // of the last heartbeat
	lastReceived time.Time
	lastNack     time.Time
	retry        backoff
}

func (s *writerProxy) receive(m *submessage, now time.Time) {
	reliable := s.reader.self.QoS.Reliable
	switch {
	case m.kind == kindData || m.kind == kindDataFrag:
		if !reliable && m.sequence > s.next {
			s.next = m.sequence
			s.dropHeld(0)
		}
		s.onData(m, now)
	case m.kind == kindHeartbeat && reliable:
		s.onHeartbeat(m, now)
	case m.kind == kindGap && reliable:
		s.onGap(m, now)
	}
	if len(s.held) > 0 || reliable && s.next <= s.last {
		s.reader.scheduleRepair()
	}
}

func (s *writerProxy) onData(m *submessage, now time.Time) {
	if m.sequence < s.next {
		return
	}
	s.last, s.lastReceived, s.retry = max(s.last, m.sequence), now, backoff{}
	switch {
	case m.kind == kindData && m.sequence == s.next:
		s.release(m.sequence)
		s.next++
		s.reader.deliver(s.remote, m.sequence, m.payload, &m.inline)
	case m.sampleSize > s.reader.maxSampleSize() || m.sampleSize > maxFragments*m.fragmentSize:
		s.reader.participant.warnOnce("skipping DDS samples that are too large or in too many fragments",
			"topic", s.Topic, "bytes", m.sampleSize, "max_bytes", s.reader.maxSampleSize(), "max_fragments", maxFragments)
		s.markSkipped(m.sequence)
	default:
		s.hold(m)
	}
	s.drain()
}

// hold stores an out-of-order sample or a fragment. If there is no room, it is dropped and requested
// again later.
func (s *writerProxy) hold(m *submessage) {
	p := s.reader.participant
	cost := holdingCost(m)
	if m.sequence == s.next && p.heldBytes+reassemblyCost+cost > maxHeldBytes {
		s.makeRoom(cost)
	}
	a := s.slot(m.sequence, cost)
	if a != nil {
		p.heldBytes += a.add(m)
	}
}

// makeRoom frees memory for the next sample to be delivered. It drops this writer's out-of-order
// samples first, and then the partial samples of other writers that are less complete than this one.
// If every writer kept its fragments, no sample would ever be completed.
func (s *writerProxy) makeRoom(cost int) {
	p := s.reader.participant
	p.warnOnce("DDS messages arrive faster than they can be put together: asking again later for what does not fit",
		"topic", s.Topic, "max_bytes", maxHeldBytes)
	s.dropHeld(s.next + 1)
	for _, reader := range p.readers {
		for _, other := range reader.writerProxies {
			if p.heldBytes+reassemblyCost+cost <= maxHeldBytes {
				return
			}
			if other != s && other.progress() <= s.progress() {
				other.dropHeld(0)
			} else {
				other.dropHeld(other.next + 1)
			}
		}
	}
}

// progress returns how many bytes are held of the next sample to be delivered.
func (s *writerProxy) progress() int {
	if a := s.held[s.next]; a != nil {
		return a.cost
	}
	return 0
}

// slot returns a sample's reassembly, creating it if need be. It returns nil if the sequence number is
// outside the window, or if cost more bytes would pass the memory limit.
func (s *writerProxy) slot(sequence int64, cost int) *reassembly {
	p := s.reader.participant
	if sequence < s.next || sequence >= s.next+setSize || p.heldBytes+reassemblyCost+cost > maxHeldBytes {
		return nil
	}
	if s.held[sequence] == nil {
		if s.held == nil {
			s.held = map[int64]*reassembly{}
		}
		s.held[sequence] = &reassembly{cost: reassemblyCost}
		p.heldBytes += reassemblyCost
	}
	return s.held[sequence]
}

func (s *writerProxy) markSkipped(sequence int64) {
	if sequence == s.next {
		s.advance(sequence + 1)
		return
	}
	a := s.slot(sequence, 0)
	if a != nil && !a.complete {
		a.skipped = true
	}
}

func (s *writerProxy) release(sequence int64) {
	if a := s.held[sequence]; a != nil {
		s.reader.participant.heldBytes -= a.cost
		delete(s.held, sequence)
	}
}

// dropHeld forgets the held samples with the given sequence number or a higher one.
func (s *writerProxy) dropHeld(first int64) {
	for sequence := range s.held {
		if sequence >= first {
			s.release(sequence)
		}
	}
}

// deliverHeld releases a held sample, and delivers it if it is complete.
func (s *writerProxy) deliverHeld(sequence int64) {
	a := s.held[sequence]
	s.release(sequence)
	if a.complete && !a.skipped {
		s.reader.deliver(s.remote, sequence, a.payload(), &a.inline)
	}
}

// drain delivers the held samples that no missing sample precedes.
func (s *writerProxy) drain() {
	for a := s.held[s.next]; a != nil && (a.complete || a.skipped); a = s.held[s.next] {
		s.deliverHeld(s.next)
		s.next++
	}
}

// advance stops waiting for samples before next.
func (s *writerProxy) advance(next int64) {
	if next <= s.next {
		return
	}
	if len(s.held) > 0 {
		for _, sequence := range slices.Sorted(maps.Keys(s.held)) {
			if sequence < next {
				s.deliverHeld(sequence)
			}
		}
	}
	s.next = next
	s.drain()
}

func (s *writerProxy) onGap(m *submessage, now time.Time) {
	s.lastReceived = now
	if m.sequence <= s.next {
		s.advance(m.set.base)
	}
	for sequence := max(m.sequence, s.next); sequence < min(m.set.base, s.next+setSize); sequence++ {
		s.markSkipped(sequence)
	}
	for sequence := range m.set.all {
		s.markSkipped(sequence)
	}
	s.drain()
}

func (s *writerProxy) onHeartbeat(m *submessage, now time.Time) {
	if s.synced && m.count == s.lastCount {
		return // Fast DDS sends a copy to each of our addresses
	}
	first := m.sequence
	if !s.synced && s.QoS.TransientLocal && !s.reader.self.QoS.TransientLocal && s.Vendor == CycloneDDS {
		first = m.last + 1 // Cyclone expects a volatile reader to skip the history by itself
	}
	s.synced, s.lastCount, s.last, s.retry = true, m.count, max(s.last, m.last), backoff{}
	s.advance(first)
	if missing := s.next <= s.last; missing && now.Sub(s.lastNack) >= nackPause || !missing && m.flags&flagFinal == 0 {
		s.acknowledge(now)
	}
}

// repair asks again for a first heartbeat or for missing samples, and frees stale memory.
func (s *writerProxy) repair(now time.Time) (pending bool) {
	if len(s.held) > 0 && now.Sub(s.lastReceived) > stalePeriod {
		s.dropHeld(0)
	}
	waiting := s.reader.self.QoS.Reliable && (!s.synced || s.next <= s.last)
	if waiting && now.Sub(s.lastReceived) >= nackPause && s.retry.due(now) {
		s.retry.record(now)
		s.acknowledge(now)
	}
	return waiting || len(s.held) > 0
}

// acknowledge tells the writer what has come and what is missing.
func (s *writerProxy) acknowledge(now time.Time) {
	p := s.reader.participant
	reader, writer := s.reader.self.GUID.entity(), s.GUID.entity()
	p.out.begin(p.prefix)
	p.out.destination(s.peer.prefix)
	switch {
	case s.synced:
		s.appendRequests(reader, writer, now)
	case s.Vendor == FastDDS: // each vendor recognises only its own form of preemptive ACKNACK
		p.out.ackNack(reader, writer, &numberSet{base: 0}, p.nextCount(), 0)
	default:
		p.out.ackNack(reader, writer, &numberSet{base: 1}, 0, 0)
	}
	p.transport.send(p.out.bytes, s.address)
}

func (s *writerProxy) appendRequests(reader, writer entityID, now time.Time) {
	p := s.reader.participant
	missing, partial := numberSet{base: s.next}, 0
	for sequence := s.next; sequence <= min(s.last, s.next+setSize-1); sequence++ {
		s.lastNack = now
		switch a := s.held[sequence]; {
		case a == nil:
			missing.add(sequence)
		case !a.complete && !a.skipped && partial < maxNackFrags:
			partial++
			fragments := a.missing()
			p.out.nackFrag(reader, writer, sequence, &fragments, p.nextCount())
		}
	}
	p.out.ackNack(reader, writer, &missing, p.nextCount(), flagFinal)
}
