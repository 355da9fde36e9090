// Package mcap writes and reads the MCAP container (https://mcap.dev/spec), as far as
// recordings and bags need it. No other package knows its bytes, so the library
// github.com/foxglove/mcap could take its place.
package mcap

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

const magic = "\x89MCAP0\r\n"

// The opcodes of records.
const (
	opHeader          = 0x01
	opFooter          = 0x02
	opSchema          = 0x03
	opChannel         = 0x04
	opMessage         = 0x05
	opChunk           = 0x06
	opMessageIndex    = 0x07
	opChunkIndex      = 0x08
	opAttachment      = 0x09
	opAttachmentIndex = 0x0A
	opStatistics      = 0x0B
	opMetadata        = 0x0C
	opMetadataIndex   = 0x0D
	opSummaryOffset   = 0x0E
	opDataEnd         = 0x0F
)

const (
	prefixBytes = 9 // a record's opcode and length
	footerBytes = prefixBytes + 20
)

// Limits on what a file may declare.
const (
	// MaxRecord limits a record's bytes, and a chunk's once it is decompressed.
	MaxRecord = 128 << 20
	// MaxAttachment is larger, since an attachment is never compressed: the file has to hold its bytes.
	MaxAttachment = 512 << 20
	// maxRatio limits how much a chunk grows when decompressed, so that reading takes time in
	// proportion to the file.
	maxRatio = 1000
	// maxName limits the bytes of a topic or a name.
	maxName = 1024
	// maxPairs limits the entries of a metadata record.
	maxPairs = 1024
)

// What can be wrong with a file, for errors.Is.
var (
	ErrNotMCAP     = errors.New("it is not an MCAP file")
	ErrCut         = errors.New("it was cut off")
	ErrDamaged     = errors.New("it is damaged")
	ErrUnsupported = errors.New("it cannot be read by this release")
)

// Schema describes the messages of channels.
type Schema struct {
	Name, Encoding string
	Data           []byte
}

// Channel is a stream of messages.
type Channel struct {
	Schema          uint16 // 0 for none
	Topic, Encoding string
	Metadata        map[string]string
}

// Record is a *Message, an *Attachment or a *Metadata.
type Record interface{ isRecord() }

// Message is one message of a channel.
type Message struct {
	Topic string
	Time  uint64 // ns
	Data  []byte
}

// Attachment is a file within the file.
type Attachment struct {
	Name, MediaType string
	Data            []byte
}

// Metadata is a named set of pairs.
type Metadata struct {
	Name  string
	Pairs map[string]string
}

func (*Message) isRecord()    {}
func (*Attachment) isRecord() {}
func (*Metadata) isRecord()   {}

// encoder appends fields.
type encoder []byte

func (e encoder) u16(v uint16) encoder { return binary.LittleEndian.AppendUint16(e, v) }
func (e encoder) u32(v uint32) encoder { return binary.LittleEndian.AppendUint32(e, v) }
func (e encoder) u64(v uint64) encoder { return binary.LittleEndian.AppendUint64(e, v) }

func (e encoder) size(n int) encoder     { return e.u64(uint64(n)) }
func (e encoder) text(s string) encoder  { return append(e.u32(uint32(len(s))), s...) }
func (e encoder) short(b []byte) encoder { return append(e.u32(uint32(len(b))), b...) }
func (e encoder) long(b []byte) encoder  { return append(e.size(len(b)), b...) }
func (e encoder) op(opcode byte) encoder { return append(e, opcode) }

func (e encoder) record(opcode byte, content []byte) encoder { return e.op(opcode).long(content) }

func (e encoder) pairs(pairs map[string]string) encoder {
	var all encoder
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		all = all.text(key).text(pairs[key])
	}
	return e.short(all)
}

// decoder takes fields. Once one is missing or too long, bad is set and all are empty.
type decoder struct {
	rest []byte
	bad  bool
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.rest, d.bad = nil, true
		return nil
	}
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) number(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], d.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (d *decoder) short() []byte { return d.take(d.number(4)) }
func (d *decoder) long() []byte  { return d.take(d.number(8)) }

func (d *decoder) name() string {
	name := d.short()
	if len(name) > maxName {
		d.rest, d.bad = nil, true
		return ""
	}
	return string(name)
}

func (d *decoder) pairs() map[string]string {
	pairs, all := map[string]string{}, decoder{rest: d.short()}
	for len(all.rest) > 0 && len(pairs) < maxPairs {
		key := all.name()
		pairs[key] = string(all.short())
	}
	d.bad = d.bad || all.bad || len(all.rest) > 0
	return pairs
}
