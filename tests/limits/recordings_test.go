//go:build linux

package limits_test

import (
	"compress/flate"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// These write MCAP from its specification, so that they can break its rules.

const (
	mcapMagic = "\x89MCAP0\r\n"

	opChannel, opMessage, opChunk, opAttachment, opMetadata = 4, 5, 6, 9, 12
)

const (
	openingChannel uint16 = iota
	keyframeChannel
	markChannel
	tickChannel
)

func short(text string) string { return pack(uint32(len(text))) + text }
func long(text string) string  { return pack(uint64(len(text))) + text }

func record(opcode byte, fields ...string) string {
	return string(opcode) + long(strings.Join(fields, ""))
}

func message(channel uint16, at int, data string) string {
	return record(opMessage, pack(channel, uint32(0), uint64(at), uint64(at)), data)
}

func tick(number int) string {
	at := number * 10_000_000
	return message(tickChannel, at, pack([]uint64{uint64(number), uint64(at), 0}))
}

// recordingHead starts a file, with a stored map unless that is empty.
func recordingHead(format, storedMap string) string {
	head := mcapMagic + record(opMetadata, short("paddock"), short(short("format")+short(format)+short("release")+short("9.9")))
	if storedMap != "" {
		head += record(opAttachment, pack([2]uint64{}), short("map"), short(""), long(storedMap), pack(uint32(0)))
	}
	for id, topic := range []string{"/opening", "/keyframe", "/mark", "/tick"} {
		head += record(opChannel, pack(uint16(id), uint16(0)), short(topic), short(""), short(""))
	}
	return head
}

// storedMap claims that many triangles, and holds one.
func (f folder) storedMap(triangles uint32) string {
	var stored strings.Builder
	packer, _ := flate.NewWriter(&stored, flate.BestSpeed) // this fails only for an invalid level
	fmt.Fprint(packer, pack(uint16(0), triangles, [2]uint32{}, [4]float64{}, yard[0]))
	f.must(packer.Close())
	return "PMAP\x01" + stored.String()
}

// fleet starts a recording whose world and first keyframe have the given JSON.
func (f folder) fleet(world, keyframe string) string {
	return recordingHead("1", f.storedMap(1)) +
		message(openingChannel, 0, `{"kind":"fleet","engine":1,"world":`+world+"}") + message(keyframeChannel, 0, keyframe) + tick(0)
}

// chunk packs so many copies of some records. It claims to hold size bytes, and is
// padded with a frame that Zstandard skips.
func (f folder) chunk(size, padding int, records string, copies int) string {
	var packed strings.Builder
	packer, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	f.must(err)
	for range copies {
		_, _ = io.WriteString(packer, records) // Close reports any error
	}
	f.must(packer.Close())
	packed.WriteString("\x50\x2a\x4d\x18" + short(strings.Repeat("\x00", padding)))
	return record(opChunk, pack([]uint64{0, 0, uint64(size)}, uint32(0)), short("zstd"), long(packed.String()))
}
