package mcap

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// Reader goes through a file's data in the order that it was written. It needs no
// summary, so it also reads a file that was cut off.
type Reader struct {
	file         io.ReaderAt
	size         int64
	finished     bool // the file ends with the closing magic
	decompressor *zstd.Decoder
	topics       map[uint16]string

	next       int64  // the offset of the next record outside a chunk
	chunk      []byte // the records of the open chunk
	chunkStart int64
	inChunk    int // the offset in chunk of its next record

	content, decompressed []byte
	message               Message
}

// Position is a place between two records.
type Position struct {
	offset  int64
	inChunk int
}

// NewReader starts at the first record.
func NewReader(file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{file: file, size: size, topics: map[uint16]string{}, next: int64(len(magic))}
	var first, last [len(magic)]byte
	head := first[:min(size, r.next)]
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), head); err != nil {
		return nil, err
	}
	switch {
	case size == 0 || string(head) != magic[:len(head)]:
		return nil, ErrNotMCAP
	case size < r.next:
		return nil, ErrCut
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, size-r.next, r.next), last[:]); err != nil {
		return nil, err
	}
	r.finished = size > 2*r.next+footerBytes && string(last[:]) == magic
	var err error
	r.decompressor, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxRecord), zstd.WithDecodeAllCapLimit(true))
	return r, err
}

// ReadHeader returns the profile and the library that a file opens with.
func ReadHeader(file io.Reader) (profile, library string, err error) {
	head, err := io.ReadAll(io.LimitReader(file, int64(len(magic)+prefixBytes+2*(4+maxName))))
	if err != nil {
		return "", "", err
	}
	d := decoder{rest: head}
	if string(d.take(uint64(len(magic)))) != magic || d.number(1) != opHeader {
		return "", "", ErrNotMCAP
	}
	d.number(8) // the record's length
	profile, library = d.name(), d.name()
	if d.bad {
		return "", "", ErrCut
	}
	return profile, library, nil
}

// Next returns the next message, attachment or metadata. A message is valid until the
// next call. The data's end gives io.EOF, or ErrCut if the file ends before it.
func (r *Reader) Next() (Record, error) {
	for {
		var record Record
		var err error
		if r.inChunk < len(r.chunk) {
			record, err = r.nextInChunk()
		} else {
			record, err = r.nextInFile()
		}
		if record != nil || err != nil {
			return record, err
		}
	}
}

func damaged(offset int64, format string, args ...any) error {
	return fmt.Errorf("%w at byte %d: %s", ErrDamaged, offset, fmt.Sprintf(format, args...))
}

func (r *Reader) nextInChunk() (Record, error) {
	d := decoder{rest: r.chunk[r.inChunk:]}
	opcode, content := byte(d.number(1)), d.long()
	if d.bad {
		return nil, damaged(r.chunkStart, "a record runs past the end of its chunk")
	}
	r.inChunk = len(r.chunk) - len(d.rest)
	return r.decode(r.chunkStart, opcode, content)
}

func (r *Reader) nextInFile() (Record, error) {
	start := r.next
	var prefix [prefixBytes]byte
	if r.size-start < prefixBytes {
		return nil, r.overrun()
	}
	if _, err := r.file.ReadAt(prefix[:], start); err != nil {
		return nil, err
	}
	opcode, length := prefix[0], binary.LittleEndian.Uint64(prefix[1:])
	limit := uint64(MaxRecord)
	if opcode == opAttachment {
		limit = MaxAttachment
	}
	switch {
	case opcode == 0 || opcode == opFooter:
		return nil, damaged(start, "a record of kind %d does not belong here", opcode)
	case length > limit:
		return nil, damaged(start, "a record claims %d bytes, and the limit is %d", length, limit)
	case int64(length) > r.size-start-prefixBytes:
		return nil, r.overrun()
	case opcode == opDataEnd:
		return nil, io.EOF
	}
	r.next += prefixBytes + int64(length)
	if !slices.Contains([]byte{opChannel, opMessage, opChunk, opAttachment, opMetadata}, opcode) {
		return nil, nil
	}
	r.chunk, r.content = nil, slices.Grow(r.content[:0], int(length))[:length]
	if _, err := r.file.ReadAt(r.content, start+prefixBytes); err != nil {
		return nil, err
	}
	switch opcode {
	case opChunk:
		return nil, r.openChunk(start)
	case opAttachment:
		return r.decodeAttachment(start)
	}
	return r.decode(start, opcode, r.content)
}

func (r *Reader) overrun() error {
	if r.finished {
		return damaged(r.next, "a record runs past the end of the file")
	}
	return ErrCut
}

func (r *Reader) decode(offset int64, opcode byte, content []byte) (record Record, err error) {
	d := decoder{rest: content}
	switch opcode {
	case opChannel:
		id, _ := uint16(d.number(2)), d.number(2)
		topic := d.name()
		if old, known := r.topics[id]; known && old != topic {
			return nil, damaged(offset, "channel %d has two topics", id)
		}
		r.topics[id] = topic
	case opMessage:
		id, _, time, _ := uint16(d.number(2)), d.number(4), d.number(8), d.number(8)
		topic, known := r.topics[id]
		if !known {
			return nil, damaged(offset, "a message is on channel %d, which was never declared", id)
		}
		r.message = Message{topic, time, d.rest}
		record = &r.message
	case opMetadata:
		record = &Metadata{d.name(), d.pairs()}
	}
	if d.bad {
		return nil, damaged(offset, "the fields of a record of kind %d do not fit", opcode)
	}
	return record, nil
}

func (r *Reader) decodeAttachment(offset int64) (Record, error) {
	content := r.content
	r.content = nil // the attachment keeps it
	d := decoder{rest: content}
	d.take(16) // its times
	attachment := &Attachment{d.name(), d.name(), d.long()}
	covered := content[:len(content)-len(d.rest)]
	if crc := uint32(d.number(4)); d.bad || crc != 0 && crc != crc32.ChecksumIEEE(covered) {
		return nil, damaged(offset, "an attachment does not match its checksum")
	}
	return attachment, nil
}

func (r *Reader) openChunk(offset int64) error {
	d := decoder{rest: r.content}
	d.take(16) // its times
	size, crc, compression, records := d.number(8), uint32(d.number(4)), d.name(), d.long()
	switch {
	case d.bad:
		return damaged(offset, "the fields of a chunk do not fit")
	case size > min(MaxRecord, maxRatio*uint64(len(records))):
		return damaged(offset, "a chunk of %d bytes claims to hold %d, and the limit is %d, or %d times its own size", len(records), size, MaxRecord, maxRatio)
	case compression == "zstd":
		var err error
		r.decompressed = slices.Grow(r.decompressed[:0], int(size))
		records, err = r.decompressor.DecodeAll(records, r.decompressed[:0:size])
		if err != nil {
			return damaged(offset, "a chunk cannot be unpacked (%v)", err)
		}
	case compression != "":
		return fmt.Errorf("%w: a chunk is packed with %.20q, and only zstd is known", ErrUnsupported, compression)
	}
	if uint64(len(records)) != size || crc != 0 && crc != crc32.ChecksumIEEE(records) {
		return damaged(offset, "a chunk does not match its checksum")
	}
	r.chunk, r.chunkStart, r.inChunk = records, offset, 0
	return nil
}

// Tell returns where the reader is.
func (r *Reader) Tell() Position {
	if r.inChunk < len(r.chunk) {
		return Position{r.chunkStart, r.inChunk}
	}
	return Position{offset: r.next}
}

// Return seeks to a position that Tell returned.
func (r *Reader) Return(to Position) error {
	r.next, r.chunk = to.offset, nil
	if to.inChunk == 0 {
		return nil
	}
	_, err := r.nextInFile()
	r.inChunk = to.inChunk
	return err
}

// CheckSums checks the data section and the summary as a whole, indexes included. Call
// it once Next has returned io.EOF.
func (r *Reader) CheckSums() error {
	dataEnd, footer := r.next, r.size-int64(len(magic))-footerBytes
	if !r.finished {
		return ErrCut
	}
	var end [prefixBytes + 4]byte
	var tail [footerBytes]byte
	if _, err := r.file.ReadAt(end[:], dataEnd); err != nil {
		return damaged(dataEnd, "the data has no proper end")
	}
	if _, err := r.file.ReadAt(tail[:], footer); err != nil {
		return err
	}
	summary := dataEnd + int64(len(end))
	if binary.LittleEndian.Uint64(end[1:]) != 4 || tail[0] != opFooter || summary > footer {
		return damaged(dataEnd, "the data's end and the footer do not fit together")
	}
	if err := r.checkSum("data", 0, dataEnd, end[prefixBytes:]); err != nil {
		return err
	}
	return r.checkSum("summary", summary, footer+footerBytes-4, tail[footerBytes-4:])
}

func (r *Reader) checkSum(what string, from, to int64, stored []byte) error {
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, io.NewSectionReader(r.file, from, to-from)); err != nil {
		return err
	}
	if crc := binary.LittleEndian.Uint32(stored); crc != 0 && crc != sum.Sum32() {
		return fmt.Errorf("%w: its %s does not match its checksum", ErrDamaged, what)
	}
	return nil
}
