package rtps

import (
	"maps"
	"slices"
	"time"
)

const (
	// nackPause keeps a writer that answers each request with a heartbeat from starting a storm.
	nackPause = 5 * time.Millisecond
	// stalePeriod is how long held samples are kept while their writer sends none.
	stalePeriod = 10 * time.Second
	// maxNackFrags is how many incomplete samples one request asks about.
	maxNackFrags = 8
)

// source is a reader's view of one matched writer. It puts the writer's samples in order.
type source struct {
	*remote
	reader *Reader

	next   int64 // all before this is delivered or given up
	last   int64 // the highest that the writer is known to have
	synced bool  // a heartbeat has come
	// held has what came early or in part, from next to next+setSize-1.
	held map[int64]*assembly

	lastCount uint32 // of the last heartbeat
	fed       time.Time
	nacked    time.Time
	asking    backoff
}

func (s *source) receive(m *submessage, now time.Time) {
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
		s.reader.participant.repairAlarm.set(repairPeriod)
	}
}

func (s *source) onData(m *submessage, now time.Time) {
	if m.sequence < s.next {
		return
	}
	s.last, s.fed, s.asking = max(s.last, m.sequence), now, backoff{}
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

// hold keeps an early sample or a fragment, if there is room. If not, it is asked for later.
func (s *source) hold(m *submessage) {
	p := s.reader.participant
	cost := holdingCost(m)
	if m.sequence == s.next && p.heldBytes+assemblyCost+cost > maxHeldBytes {
		s.makeRoom(cost)
	}
	if a := s.slot(m.sequence, cost); a != nil {
		p.heldBytes += a.add(m)
	}
}

// makeRoom frees memory for the sample that is next in turn. Early samples go first, and then
// those of other writers that have come less far: if all kept their parts, none would finish.
func (s *source) makeRoom(cost int) {
	p := s.reader.participant
	p.warnOnce("DDS messages arrive faster than they can be put together: asking again later for what does not fit",
		"topic", s.Topic, "max_bytes", maxHeldBytes)
	s.dropHeld(s.next + 1)
	for _, reader := range p.readers {
		for _, other := range reader.sources {
			if p.heldBytes+assemblyCost+cost <= maxHeldBytes {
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

// progress returns the bytes that are held of the sample that is next in turn.
func (s *source) progress() int {
	if a := s.held[s.next]; a != nil {
		return a.cost
	}
	return 0
}

// slot returns the place of a sample, or nil if it is too far ahead or memory is short.
func (s *source) slot(sequence int64, cost int) *assembly {
	p := s.reader.participant
	if sequence < s.next || sequence >= s.next+setSize || p.heldBytes+assemblyCost+cost > maxHeldBytes {
		return nil
	}
	if s.held[sequence] == nil {
		if s.held == nil {
			s.held = map[int64]*assembly{}
		}
		s.held[sequence] = &assembly{cost: assemblyCost}
		p.heldBytes += assemblyCost
	}
	return s.held[sequence]
}

func (s *source) markSkipped(sequence int64) {
	if sequence == s.next {
		s.advance(sequence + 1)
	} else if a := s.slot(sequence, 0); a != nil && !a.complete {
		a.skipped = true
	}
}

func (s *source) release(sequence int64) {
	if a := s.held[sequence]; a != nil {
		s.reader.participant.heldBytes -= a.cost
		delete(s.held, sequence)
	}
}

// dropHeld forgets the held samples with the given sequence number or a higher one.
func (s *source) dropHeld(first int64) {
	for sequence := range s.held {
		if sequence >= first {
			s.release(sequence)
		}
	}
}

// pass delivers a held sample if it is whole, and forgets it.
func (s *source) pass(sequence int64) {
	a := s.held[sequence]
	s.release(sequence)
	if a.complete && !a.skipped {
		s.reader.deliver(s.remote, sequence, a.payload(), &a.inline)
	}
}

// drain delivers the held samples that are now in turn.
func (s *source) drain() {
	for a := s.held[s.next]; a != nil && (a.complete || a.skipped); a = s.held[s.next] {
		s.pass(s.next)
		s.next++
	}
}

// advance stops waiting for samples before next.
func (s *source) advance(next int64) {
	if next <= s.next {
		return
	}
	if len(s.held) > 0 {
		for _, sequence := range slices.Sorted(maps.Keys(s.held)) {
			if sequence < next {
				s.pass(sequence)
			}
		}
	}
	s.next = next
	s.drain()
}

func (s *source) onGap(m *submessage, now time.Time) {
	s.fed = now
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

func (s *source) onHeartbeat(m *submessage, now time.Time) {
	if s.synced && m.count == s.lastCount {
		return // Fast DDS sends a copy to each of our addresses
	}
	first := m.sequence
	if !s.synced && s.QoS.TransientLocal && !s.reader.self.QoS.TransientLocal && s.Vendor == CycloneDDS {
		first = m.last + 1 // Cyclone leaves it to a volatile reader to pass over the history
	}
	s.synced, s.lastCount, s.last, s.asking = true, m.count, max(s.last, m.last), backoff{}
	s.advance(first)
	if missing := s.next <= s.last; missing && now.Sub(s.nacked) >= nackPause || !missing && m.flags&flagFinal == 0 {
		s.acknowledge(now)
	}
}

// repair asks again for a first heartbeat or for missing samples, and frees stale memory.
func (s *source) repair(now time.Time) (unsettled bool) {
	if len(s.held) > 0 && now.Sub(s.fed) > stalePeriod {
		s.dropHeld(0)
	}
	waiting := s.reader.self.QoS.Reliable && (!s.synced || s.next <= s.last)
	if waiting && now.Sub(s.fed) >= nackPause && s.asking.due(now) {
		s.acknowledge(now)
	}
	return waiting || len(s.held) > 0
}

// acknowledge tells the writer what has come and what is missing.
func (s *source) acknowledge(now time.Time) {
	p := s.reader.participant
	reader, writer := s.reader.self.GUID.entity(), s.GUID.entity()
	p.out.begin(p.prefix)
	p.out.destination(s.peer.prefix)
	switch {
	case s.synced:
		s.appendRequests(reader, writer, now)
	case s.Vendor == FastDDS: // each vendor knows only its own way to prompt for a heartbeat
		p.out.ackNack(reader, writer, &numberSet{base: 0}, p.nextCount(), 0)
	default:
		p.out.ackNack(reader, writer, &numberSet{base: 1}, 0, 0)
	}
	p.transport.send(p.out.bytes, s.address)
}

func (s *source) appendRequests(reader, writer entityID, now time.Time) {
	p := s.reader.participant
	missing, partial := numberSet{base: s.next}, 0
	for sequence := s.next; sequence <= min(s.last, s.next+setSize-1); sequence++ {
		s.nacked = now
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
