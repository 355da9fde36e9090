package rtps

import "time"

// fragmentSize is the most bytes of a sample in one datagram. It is near Cyclone's
// datagram size, and lets one NACK_FRAG ask for any part of a 4 MB sample.
const fragmentSize = 16 << 10

// encoder appends little-endian submessages and parameters to a buffer.
type encoder struct{ bytes []byte }

func (e *encoder) raw(b []byte)       { e.bytes = append(e.bytes, b...) }
func (e *encoder) uint16(v uint16)    { e.bytes = littleEndian.AppendUint16(e.bytes, v) }
func (e *encoder) uint32(v uint32)    { e.bytes = littleEndian.AppendUint32(e.bytes, v) }
func (e *encoder) entity(id entityID) { e.bytes = bigEndian.AppendUint32(e.bytes, uint32(id)) }

func (e *encoder) sequence(n int64) {
	e.uint32(uint32(n >> 32))
	e.uint32(uint32(n))
}

func (e *encoder) bitmap(set *numberSet) {
	e.uint32(uint32(set.size))
	for _, word := range set.bits[:(set.size+31)/32] {
		e.uint32(word)
	}
}

// open starts a submessage or a parameter: two bytes of tag, then a length that close sets.
func (e *encoder) open(tag uint16) (start int) {
	e.uint16(tag)
	e.uint16(0)
	return len(e.bytes)
}

func (e *encoder) close(start int) {
	e.raw(zeros[:-len(e.bytes)&3])
	littleEndian.PutUint16(e.bytes[start-2:], uint16(len(e.bytes)-start))
}

func (e *encoder) submessage(kind, flags byte) (start int) {
	return e.open(uint16(kind) | uint16(flags|flagLittleEndian)<<8)
}

// bytesParameter appends a parameter whose value is the given bytes.
func (e *encoder) bytesParameter(id uint16, value []byte) {
	defer e.close(e.open(id))
	e.raw(value)
}

// wordsParameter appends a parameter whose value is 32-bit numbers.
func (e *encoder) wordsParameter(id uint16, words ...uint32) {
	defer e.close(e.open(id))
	for _, word := range words {
		e.uint32(word)
	}
}

// countedParameter appends a parameter whose value is a length and that many bytes.
func (e *encoder) countedParameter(id uint16, value string) {
	defer e.close(e.open(id))
	e.uint32(uint32(len(value)))
	e.bytes = append(e.bytes, value...)
}

// vendorOffset is where a message's header names the vendor.
const vendorOffset = 6

// begin empties the buffer and writes the header of a new message.
func (e *encoder) begin(source Prefix) {
	e.bytes = append(e.bytes[:0], 'R', 'T', 'P', 'S', 2, 3, 0, 0)
	e.raw(source[:])
}

func (e *encoder) destination(target Prefix) {
	defer e.close(e.submessage(kindInfoDestination, 0))
	e.raw(target[:])
}

func (e *encoder) timestamp(t time.Time) {
	defer e.close(e.submessage(kindInfoTimestamp, 0))
	e.uint32(uint32(t.Unix()))
	e.uint32(uint32(uint64(t.Nanosecond()) << 32 / 1e9))
}

// data appends a sample with its timestamp: as a DATA if it fits one datagram, and otherwise the given
// fragment as a DATA_FRAG.
func (e *encoder) data(reader, writer entityID, s *sample, fragment int64) {
	e.timestamp(s.written)
	kind, flags, fixedSize, payload := byte(kindData), byte(0), uint16(16), s.payload
	switch {
	case s.fragments() > 1:
		kind, fixedSize = kindDataFrag, 28
		payload = payload[(fragment-1)*fragmentSize : min(fragment*fragmentSize, int64(len(payload)))]
	case !s.inline.keyOnly:
		flags |= flagData
	case len(payload) > 0:
		flags |= flagKey
	}
	if s.inline != (inlineQoS{}) {
		flags |= flagInlineQoS
	}
	defer e.close(e.submessage(kind, flags))
	e.uint16(0)
	e.uint16(fixedSize)
	e.entity(reader)
	e.entity(writer)
	e.sequence(s.sequence)
	if kind == kindDataFrag {
		e.uint32(uint32(fragment))
		e.uint16(1)
		e.uint16(fragmentSize)
		e.uint32(uint32(len(s.payload)))
	}
	if flags&flagInlineQoS != 0 {
		e.inlineQoS(&s.inline)
	}
	e.raw(payload)
}

func (e *encoder) inlineQoS(q *inlineQoS) {
	if q.keyHash != (GUID{}) {
		e.bytesParameter(pidKeyHash, q.keyHash[:])
	}
	if q.disposed {
		e.bytesParameter(pidStatusInfo, []byte{0, 0, 0, statusDisposed})
	}
	if q.related != (Identity{}) {
		// Both parameter ids are sent. Fast DDS 2.6 knows only its vendor-specific id, and later
		// releases accept that id only from Fast DDS.
		for _, id := range [...]uint16{pidRelatedSample, pidRelatedSampleFastDDS} {
			start := e.open(id)
			e.raw(q.related.GUID[:])
			e.sequence(q.related.Sequence)
			e.close(start)
		}
	}
	e.open(pidSentinel)
}

func (e *encoder) heartbeat(reader, writer entityID, first, last int64, count uint32, flags byte) {
	defer e.close(e.submessage(kindHeartbeat, flags))
	e.entity(reader)
	e.entity(writer)
	e.sequence(first)
	e.sequence(last)
	e.uint32(count)
}

// gap appends a GAP, which says that the samples from first up to, but not including, end will never
// be sent.
func (e *encoder) gap(reader, writer entityID, first, end int64) {
	defer e.close(e.submessage(kindGap, 0))
	e.entity(reader)
	e.entity(writer)
	e.sequence(first)
	e.sequence(end)
	e.bitmap(&numberSet{})
}

func (e *encoder) ackNack(reader, writer entityID, missing *numberSet, count uint32, flags byte) {
	defer e.close(e.submessage(kindAckNack, flags))
	e.entity(reader)
	e.entity(writer)
	e.sequence(missing.base)
	e.bitmap(missing)
	e.uint32(count)
}

func (e *encoder) nackFrag(reader, writer entityID, sequence int64, missing *numberSet, count uint32) {
	defer e.close(e.submessage(kindNackFrag, 0))
	e.entity(reader)
	e.entity(writer)
	e.sequence(sequence)
	e.uint32(uint32(missing.base))
	e.bitmap(missing)
	e.uint32(count)
}
