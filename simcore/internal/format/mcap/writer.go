package mcap

import (
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

// ChunkBytes is a good size at which to end a chunk.
const ChunkBytes = 1 << 20

// Writer writes an indexed file with chunks in Zstandard. After a failure it writes
// nothing more, and Flush and Close return the error.
type Writer struct {
	out        io.Writer
	err        error
	offset     uint64
	crc        uint32 // of all that was written
	compressor *zstd.Encoder

	chunk            encoder
	inChunk, all     span
	channels         []channelState // by id - 1
	schemas          uint16
	compressed, page encoder // scratch

	summary map[byte]encoder // its records, by opcode
	counts  map[byte]uint32
}

type channelState struct {
	messages uint64
	index    encoder // of its messages in the open chunk
}

// span covers the times of some messages.
type span struct{ messages, first, last uint64 }

func (s *span) add(time uint64) {
	s.messages++
	if s.messages == 1 {
		s.first = time
	}
	s.first, s.last = min(s.first, time), max(s.last, time)
}

// NewWriter starts a file. The profile may be empty; the library names the program.
func NewWriter(out io.Writer, profile, library string) *Writer {
	w := &Writer{out: out, summary: map[byte]encoder{}, counts: map[byte]uint32{}}
	w.compressor, w.err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	w.write(encoder(magic).record(opHeader, encoder{}.text(profile).text(library)))
	return w
}

func (w *Writer) write(b []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(b)
		w.offset += uint64(len(b))
		w.crc = crc32.Update(w.crc, crc32.IEEETable, b)
	}
}

func (w *Writer) fits(what string, count, limit int) bool {
	if count > limit && w.err == nil {
		w.err = fmt.Errorf("%d %s are over the limit of %d", count, what, limit)
	}
	return w.err == nil
}

func (w *Writer) summarise(opcode byte, content []byte) {
	w.summary[opcode] = w.summary[opcode].record(opcode, content)
	w.counts[opcode]++
}

// AddSchema returns the new schema's id.
func (w *Writer) AddSchema(s Schema) uint16 {
	if w.fits("schemas", int(w.schemas)+1, math.MaxUint16) {
		w.schemas++
		content := encoder{}.u16(w.schemas).text(s.Name).text(s.Encoding).short(s.Data)
		w.chunk = w.chunk.record(opSchema, content)
		w.summarise(opSchema, content)
	}
	return w.schemas
}

// AddChannel returns the new channel's id. Ids count from 1.
func (w *Writer) AddChannel(c Channel) uint16 {
	if w.fits("channels", len(w.channels)+1, math.MaxUint16) {
		w.channels = append(w.channels, channelState{})
		content := encoder{}.u16(uint16(len(w.channels))).u16(c.Schema).text(c.Topic).text(c.Encoding).pairs(c.Metadata)
		w.chunk = w.chunk.record(opChannel, content)
		w.summarise(opChannel, content)
	}
	return uint16(len(w.channels))
}

// AddMessage puts a message, with its time in ns, in the open chunk. Only Flush ends a chunk.
func (w *Writer) AddMessage(channel uint16, time uint64, data []byte) {
	const fieldBytes = 22
	if !w.fits("bytes in a chunk", len(w.chunk)+len(data), MaxRecord-ChunkBytes) {
		return
	}
	c := &w.channels[channel-1]
	c.index = c.index.u64(time).size(len(w.chunk))
	w.chunk = append(w.chunk.op(opMessage).size(fieldBytes+len(data)).u16(channel).u32(uint32(c.messages)).u64(time).u64(time), data...)
	c.messages++
	w.inChunk.add(time)
	w.all.add(time)
}

// AddAttachment writes at once.
func (w *Writer) AddAttachment(a Attachment) {
	fields := encoder{}.u64(0).u64(0).text(a.Name).text(a.MediaType).size(len(a.Data))
	length := len(fields) + len(a.Data) + 4
	if !w.fits("bytes in an attachment", length, MaxAttachment) {
		return
	}
	w.summarise(opAttachmentIndex, encoder{}.u64(w.offset).size(prefixBytes+length).u64(0).u64(0).size(len(a.Data)).text(a.Name).text(a.MediaType))
	w.write(append(encoder{}.op(opAttachment).size(length), fields...))
	w.write(a.Data)
	w.write(encoder{}.u32(crc32.Update(crc32.ChecksumIEEE(fields), crc32.IEEETable, a.Data)))
}

// AddMetadata writes at once.
func (w *Writer) AddMetadata(m Metadata) {
	record := encoder{}.record(opMetadata, encoder{}.text(m.Name).pairs(m.Pairs))
	w.summarise(opMetadataIndex, encoder{}.u64(w.offset).size(len(record)).text(m.Name))
	w.write(record)
}

// Buffered returns the bytes in the open chunk.
func (w *Writer) Buffered() int { return len(w.chunk) }

// Offset returns how many bytes have been written.
func (w *Writer) Offset() int64 { return int64(w.offset) }

// Err returns the first failure.
func (w *Writer) Err() error { return w.err }

// Flush ends the open chunk, and writes it with its indexes in one piece.
func (w *Writer) Flush() error {
	if w.err != nil || len(w.chunk) == 0 {
		return w.err
	}
	w.compressed = w.compressor.EncodeAll(w.chunk, w.compressed[:0])
	compression, stored := "zstd", w.compressed
	if len(w.chunk) > maxRatio*len(stored) {
		compression, stored = "", w.chunk
	}
	fields := encoder{}.u64(w.inChunk.first).u64(w.inChunk.last).size(len(w.chunk)).u32(crc32.ChecksumIEEE(w.chunk)).text(compression)
	page := append(w.page[:0].op(opChunk).size(len(fields)+8+len(stored)), fields...).long(stored)
	chunkLength := len(page)

	var offsets encoder
	for i := range w.channels {
		if c, id := &w.channels[i], uint16(i+1); len(c.index) > 0 {
			offsets = offsets.u16(id).u64(w.offset + uint64(len(page)))
			page = page.op(opMessageIndex).size(6 + len(c.index)).u16(id).short(c.index)
			c.index = c.index[:0]
		}
	}
	w.summarise(opChunkIndex, encoder{}.u64(w.inChunk.first).u64(w.inChunk.last).u64(w.offset).size(chunkLength).
		short(offsets).size(len(page)-chunkLength).text(compression).size(len(stored)).size(len(w.chunk)))
	w.write(page)
	w.page, w.chunk, w.inChunk = page, w.chunk[:0], span{}
	return w.err
}

// Close ends the file with its summary. It does not close what it writes to.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	w.write(encoder{}.record(opDataEnd, encoder{}.u32(w.crc)))

	var messages encoder
	for i, c := range w.channels {
		messages = messages.u16(uint16(i + 1)).u64(c.messages)
	}
	w.summarise(opStatistics, encoder{}.u64(w.all.messages).u16(w.schemas).u32(w.counts[opChannel]).u32(w.counts[opAttachmentIndex]).
		u32(w.counts[opMetadataIndex]).u32(w.counts[opChunkIndex]).u64(w.all.first).u64(w.all.last).short(messages))

	var tail, offsets encoder
	for _, opcode := range []byte{opSchema, opChannel, opStatistics, opChunkIndex, opAttachmentIndex, opMetadataIndex} {
		if group := w.summary[opcode]; len(group) > 0 {
			offsets = offsets.record(opSummaryOffset, encoder{opcode}.u64(w.offset+uint64(len(tail))).size(len(group)))
			tail = append(tail, group...)
		}
	}
	offsetsStart := w.offset + uint64(len(tail))
	tail = append(tail, offsets...).op(opFooter).size(footerBytes - prefixBytes).u64(w.offset).u64(offsetsStart)
	w.write(append(tail.u32(crc32.ChecksumIEEE(tail)), magic...))
	return w.err
}
