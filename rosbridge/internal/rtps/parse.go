package rtps

import (
	"encoding/binary"
	"errors"
)

var (
	bigEndian    = binary.BigEndian
	littleEndian = binary.LittleEndian

	errNotRTPS   = errors.New("not an RTPS 2 message")
	errMalformed = errors.New("malformed RTPS message")
)

const headerSize = 20

// Submessage kinds.
const (
	kindPad             = 0x01
	kindAckNack         = 0x06
	kindHeartbeat       = 0x07
	kindGap             = 0x08
	kindInfoTimestamp   = 0x09
	kindInfoSource      = 0x0c
	kindInfoDestination = 0x0e
	kindNackFrag        = 0x12
	kindData            = 0x15
	kindDataFrag        = 0x16
)

// Submessage flags. All but the first depend on the kind.
const (
	flagLittleEndian = 0x01
	flagFinal        = 0x02 // HEARTBEAT, ACKNACK: no answer is required
	flagInlineQoS    = 0x02 // DATA, DATA_FRAG
	flagData         = 0x04 // DATA
	flagKey          = 0x08 // DATA
	flagFragmentKey  = 0x04 // DATA_FRAG
)

// maxSequence is far beyond any real writer, and keeps sums from overflowing.
const maxSequence = 1 << 62

// submessage is one parsed submessage. Its slices point into the datagram.
type submessage struct {
	kind, flags    byte
	source, target Prefix // target is zero when the submessage is for everyone
	vendor         Vendor
	reader, writer entityID

	sequence int64     // DATA, DATA_FRAG, NACK_FRAG; the first of a HEARTBEAT or GAP
	last     int64     // HEARTBEAT
	set      numberSet // ACKNACK, GAP, NACK_FRAG
	count    uint32    // HEARTBEAT, ACKNACK, NACK_FRAG

	inline  inlineQoS
	payload []byte

	firstFragment, fragments, fragmentSize, sampleSize int64 // DATA_FRAG; fragments count from 1
}

// inlineQoS holds the parameters that are sent with a sample.
type inlineQoS struct {
	keyHash  GUID
	related  Identity
	disposed bool // the instance is disposed or unregistered
	keyOnly  bool // the payload, if any, is a serialized key and not data
}

// setSize is the most numbers that one set can span.
const setSize = 256

// numberSet is a set of sequence or fragment numbers from base to base+size-1.
type numberSet struct {
	base int64
	size int64
	bits [setSize / 32]uint32
}

// add puts in a number from base to base+setSize-1.
func (s *numberSet) add(number int64) {
	i := number - s.base
	s.bits[i/32] |= 1 << (31 - i%32)
	s.size = max(s.size, i+1)
}

// all yields the members in rising order.
func (s *numberSet) all(yield func(int64) bool) {
	for i := range s.size {
		if s.bits[i/32]&(1<<(31-i%32)) != 0 && !yield(s.base+i) {
			return
		}
	}
}

// cursor reads fields in one byte order. Past the end it yields zeros and sets failed.
type cursor struct {
	rest   []byte
	little bool
	failed bool
}

var zeros [16]byte

// take returns the next n bytes. If there are too few, it sets failed and returns 16 zeros.
func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.failed = nil, true
		return zeros[:]
	}
	field := c.rest[:n]
	c.rest = c.rest[n:]
	return field
}

func (c *cursor) uint16() uint16 {
	if c.little {
		return littleEndian.Uint16(c.take(2))
	}
	return bigEndian.Uint16(c.take(2))
}

func (c *cursor) uint32() uint32 {
	if c.little {
		return littleEndian.Uint32(c.take(4))
	}
	return bigEndian.Uint32(c.take(4))
}

func (c *cursor) entity() entityID { return entityID(bigEndian.Uint32(c.take(4))) }

func (c *cursor) guid() GUID { return GUID(c.take(16)) }

func (c *cursor) sequence() int64 { return int64(c.uint32())<<32 | int64(c.uint32()) }

// octets reads a length, that many bytes, and any padding after them.
func (c *cursor) octets() []byte {
	field := c.take(int(c.uint32()))
	c.take(min(-len(field)&3, len(c.rest)))
	return field
}

func (c *cursor) numberSet(base int64) numberSet {
	set := numberSet{base: base, size: int64(c.uint32())}
	if base < 0 || base > maxSequence || set.size > setSize {
		c.failed = true
		return numberSet{}
	}
	for i := range (set.size + 31) / 32 {
		set.bits[i] = c.uint32()
	}
	return set
}

// parameters visits each entry of a parameter list, and leaves c after its sentinel.
// Reading past the end of a value fails the whole list.
func (c *cursor) parameters(visit func(id uint16, value cursor) (ok bool)) {
	for !c.failed {
		id, size := c.uint16(), int(c.uint16())
		if id == pidSentinel {
			return
		}
		value := c.take(size)
		if !c.failed && !visit(id, cursor{rest: value, little: c.little}) {
			c.failed = true
		}
	}
}

// parseMessage visits the submessages of a datagram that concern writers and readers,
// reusing s for each. As the standard asks, a malformed one ends the message.
func parseMessage(datagram []byte, s *submessage, visit func()) error {
	if len(datagram) < headerSize || string(datagram[:5]) != "RTPS\x02" {
		return errNotRTPS
	}
	vendor, source, target := Vendor(bigEndian.Uint16(datagram[6:])), Prefix(datagram[8:]), Prefix{}
	for message := (cursor{rest: datagram[headerSize:]}); len(message.rest) > 0; {
		head := message.take(2)
		kind, flags := head[0], head[1]
		message.little = flags&flagLittleEndian != 0
		size := int(message.uint16())
		if size == 0 && kind != kindPad && kind != kindInfoTimestamp {
			size = len(message.rest)
		}
		body := cursor{rest: message.take(size), little: message.little}
		if message.failed {
			return errMalformed
		}
		switch kind {
		case kindInfoSource:
			body.take(6)
			vendor, source = Vendor(bigEndian.Uint16(body.take(2))), Prefix(body.take(12))
		case kindInfoDestination:
			target = Prefix(body.take(12))
		case kindData, kindDataFrag, kindHeartbeat, kindAckNack, kindGap, kindNackFrag:
			*s = submessage{kind: kind, flags: flags, source: source, target: target, vendor: vendor}
			valid := s.parse(&body)
			if !valid || body.failed {
				return errMalformed
			}
			visit()
		}
		if body.failed {
			return errMalformed
		}
	}
	return nil
}

func (s *submessage) parse(c *cursor) (valid bool) {
	if s.kind == kindData || s.kind == kindDataFrag {
		return s.parseData(c)
	}
	s.reader, s.writer, s.sequence = c.entity(), c.entity(), c.sequence()
	switch s.kind {
	case kindHeartbeat:
		s.last, s.count = c.sequence(), c.uint32()
		return s.sequence >= 0 && s.last >= s.sequence-1 && s.last <= maxSequence
	case kindAckNack:
		s.set, s.count = c.numberSet(s.sequence), c.uint32()
		return true
	case kindGap:
		s.set = c.numberSet(c.sequence())
	case kindNackFrag:
		s.set, s.count = c.numberSet(int64(c.uint32())), c.uint32()
	}
	return s.sequence > 0 && s.sequence <= maxSequence && s.set.base > 0
}

func (s *submessage) parseData(c *cursor) (valid bool) {
	c.take(2)
	fixed := cursor{rest: c.take(int(c.uint16())), little: c.little}
	s.reader, s.writer, s.sequence = fixed.entity(), fixed.entity(), fixed.sequence()
	if s.flags&flagInlineQoS != 0 {
		c.parameters(s.inline.set)
	}
	valid = s.sequence > 0 && s.sequence <= maxSequence
	if s.kind == kindData {
		s.inline.keyOnly = s.flags&flagData == 0
		if s.flags&(flagData|flagKey) != 0 {
			s.payload = c.rest
		}
		return valid && !fixed.failed
	}
	s.inline.keyOnly = s.flags&flagFragmentKey != 0
	s.firstFragment, s.fragments = int64(fixed.uint32()), int64(fixed.uint16())
	s.fragmentSize, s.sampleSize = int64(fixed.uint16()), int64(fixed.uint32())
	start := (s.firstFragment - 1) * s.fragmentSize
	lastStart := start + (s.fragments-1)*s.fragmentSize
	if s.firstFragment < 1 || s.fragments < 1 || s.fragmentSize < 1 || lastStart >= s.sampleSize {
		return false
	}
	s.payload = c.take(int(min(lastStart+s.fragmentSize, s.sampleSize) - start))
	return valid && !fixed.failed
}

func (q *inlineQoS) set(id uint16, value cursor) bool {
	switch id {
	case pidKeyHash:
		q.keyHash = value.guid()
	case pidStatusInfo:
		q.disposed = value.take(4)[3]&statusDisposed != 0
	case pidRelatedSample, pidRelatedSampleFastDDS:
		// The second id is vendor-specific, so other vendors may use it for a value of another size.
		if len(value.rest) >= 24 {
			q.related = Identity{value.guid(), value.sequence()}
		}
	}
	return !value.failed
}
