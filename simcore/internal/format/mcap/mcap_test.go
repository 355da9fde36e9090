package mcap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"
)

// sample has six messages in three chunks. tests/record has @mcap/core judge what we write.
func sample(t testing.TB) (file []byte, records []string) {
	var out bytes.Buffer
	w := NewWriter(&out, "", "test")
	w.AddMetadata(Metadata{"about", map[string]string{"a": "é"}})
	w.AddAttachment(Attachment{"map", "text/plain", []byte("walls")})
	records = []string{"&{about map[a:é]}", fmt.Sprint(&Attachment{"map", "text/plain", []byte("walls")})}
	channel := w.AddChannel(Channel{Schema: w.AddSchema(Schema{"s", "e", nil}), Topic: "/t"})
	for i := range 6 {
		data := bytes.Repeat([]byte{byte(i)}, 20*i)
		w.AddMessage(channel, uint64(i), data)
		records = append(records, fmt.Sprint(&Message{"/t", uint64(i), data}))
		if i%2 == 1 {
			must(t, w.Flush())
		}
	}
	must(t, w.Close())
	return out.Bytes(), records
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readAll returns nil only for a whole file.
func readAll(file []byte, see func(Record)) error {
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	for err == nil {
		var record Record
		record, err = r.Next()
		if err == nil {
			see(record)
		}
	}
	if errors.Is(err, io.EOF) {
		return r.CheckSums()
	}
	return err
}

func TestAFileCutAnywhereGivesItsStart(t *testing.T) {
	file, want := sample(t)
	for size := 1; size <= len(file); size++ {
		var got []string
		err := readAll(file[:size], func(r Record) { got = append(got, fmt.Sprint(r)) })
		if whole := size == len(file); !slices.Equal(got, want[:len(got)]) || whole && (err != nil || len(got) != len(want)) || !whole && !errors.Is(err, ErrCut) {
			t.Fatalf("%d of %d bytes give %q and %v", size, len(file), got, err)
		}
	}
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	file, _ := sample(t)
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 0x10
		if readAll(changed, func(Record) {}) == nil {
			t.Errorf("byte %d of %d may change", i, len(file))
		}
	}
}

func TestReturnGoesBackToEveryRecord(t *testing.T) {
	file, want := sample(t)
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	var positions []Position
	for range want {
		positions = append(positions, r.Tell())
		_, err := r.Next()
		must(t, err)
	}
	for i, position := range slices.Backward(positions) {
		must(t, r.Return(position))
		if got, err := r.Next(); fmt.Sprint(got) != want[i] {
			t.Errorf("record %d is %v, %v", i, got, err)
		}
	}
}

func TestLimitsAndStrangeChunks(t *testing.T) {
	chunk := func(size uint64, compression string) []byte {
		return encoder(magic).record(opChunk, encoder{}.u64(0).u64(0).u64(size).u32(0).text(compression).long(make([]byte, 10)))
	}
	for want, file := range map[string][]byte{
		"not an MCAP file":           []byte("robots: 3, and more"),
		"claims 1099511627776 bytes": binary.LittleEndian.AppendUint64([]byte(magic+"\x06"), 1<<40),
		"claims to hold 1073741824":  chunk(1<<30, "zstd"),
		"claims to hold 10001":       chunk(10_001, "zstd"),
		"cannot be unpacked":         chunk(100, "zstd"),
		`packed with "lz4"`:          chunk(100, "lz4"),
		"never declared":             encoder(magic).record(opMessage, make([]byte, 22)),
	} {
		if err := readAll(file, func(Record) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAChunkThatPacksTooWellIsStoredAsItIs(t *testing.T) {
	var out bytes.Buffer
	w := NewWriter(&out, "", "")
	w.AddMessage(w.AddChannel(Channel{}), 0, make([]byte, 2*ChunkBytes))
	must(t, w.Close())
	must(t, readAll(out.Bytes(), func(Record) {}))
}

func FuzzReader(f *testing.F) {
	file, _ := sample(f)
	f.Add(file)
	// With no packing and no checksum, changes reach the records inside.
	records := encoder{}.record(opChannel, encoder{}.u16(1).u16(0).text("/t").text("").pairs(nil)).record(opMessage, encoder{}.u16(1).u32(0).u64(0).u64(0).text("x"))
	f.Add([]byte(encoder(magic).record(opChunk, encoder{}.u64(0).u64(0).size(len(records)).u32(0).text("").long(records))))
	f.Fuzz(func(t *testing.T, file []byte) {
		total := 0
		err := readAll(file, func(r Record) {
			if m, ok := r.(*Message); ok {
				total += len(m.Data)
			}
		})
		known := slices.ContainsFunc([]error{nil, ErrNotMCAP, ErrCut, ErrDamaged, ErrUnsupported}, func(kind error) bool { return errors.Is(err, kind) })
		if !known || total > maxRatio*len(file) {
			t.Errorf("%d bytes give %d in messages, and %v", len(file), total, err)
		}
	})
}

// FuzzChunk packs records into a chunk whose checksum is right, and goes back to each.
func FuzzChunk(f *testing.F) {
	channel := encoder{}.record(opChannel, encoder{}.u16(1).u16(0).text("/t").text("").pairs(map[string]string{"a": "b"}))
	message := encoder{}.record(opMessage, encoder{}.u16(1).u32(0).u64(0).u64(0).text("x"))
	metadata := encoder{}.record(opMetadata, encoder{}.text("m").pairs(map[string]string{"a": "b"}))
	f.Add([]byte(slices.Concat(channel, message, metadata, message)), []byte(message))
	w := NewWriter(io.Discard, "", "")
	f.Fuzz(func(t *testing.T, records, after []byte) {
		chunk := encoder{}.u64(0).u64(0).size(len(records)).u32(crc32.ChecksumIEEE(records)).text("zstd").long(w.compressor.EncodeAll(records, nil))
		file := append(encoder(magic).record(opChunk, chunk), after...)
		r, err := NewReader(bytes.NewReader(file), int64(len(file)))
		must(t, err)
		seen := map[Position]string{}
		for at := r.Tell(); ; at = r.Tell() {
			record, err := r.Next()
			if err != nil {
				break
			}
			seen[at] = fmt.Sprint(record)
		}
		for at, want := range seen {
			must(t, r.Return(at))
			if record, err := r.Next(); err != nil || fmt.Sprint(record) != want {
				t.Errorf("at %v there was %s, and now there is %v, %v", at, want, record, err)
			}
		}
	})
}
