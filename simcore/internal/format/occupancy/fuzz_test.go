package occupancy

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"io"
	"testing"
)

func appendChunk(file []byte, kind string, data []byte) []byte {
	chunk := append([]byte(kind), data...)
	file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), chunk...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(chunk))
}

// FuzzPNG packs the rows and mends the checksums, which would stop nearly every change to a file's bytes.
func FuzzPNG(f *testing.F) {
	for colour, channels := range map[uint8]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4} {
		for _, depth := range []uint8{8, 16} {
			rows := append([]byte{0}, bytes.Repeat([]byte{1}, 2*channels*int(depth)/8)...)
			f.Add(uint32(2), uint32(1), depth, colour, false, []byte{0, 0, 0, 9, 200, 9}, []byte{}, rows)
			f.Add(uint32(2), uint32(1), depth, colour, false, []byte{0, 0, 0, 9, 200, 9}, bytes.Repeat([]byte{1}, 2*channels), rows)
		}
	}
	packer, _ := zlib.NewWriterLevel(nil, zlib.NoCompression) // a level that exists
	f.Fuzz(func(t *testing.T, width, height uint32, depth, colour uint8, interlaced bool, palette, transparent, rows []byte) {
		header := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height), depth, colour, 0, 0, 0)
		if interlaced {
			header[12] = 1
		}
		file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", header)
		if colour == 3 {
			file = appendChunk(file, "PLTE", palette)
		}
		if len(transparent) > 0 {
			file = appendChunk(file, "tRNS", transparent)
		}
		var packed bytes.Buffer
		packer.Reset(&packed)
		if _, err := packer.Write(rows); err != nil || packer.Close() != nil {
			t.Fatal("cannot pack")
		}
		checkShades(t, appendChunk(appendChunk(file, "IDAT", packed.Bytes()), "IEND", nil))
	})
}

// checkShades holds the fast ways of reading a row to the plain one.
func checkShades(t *testing.T, file []byte) {
	picture, err := DecodeImage(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return
	}
	size := picture.Bounds().Size()
	greys, opaque := make([]uint8, size.X), make([]bool, size.X)
	for y := range size.Y {
		greyRow(picture, y, greys, opaque)
		for x := range greys {
			if grey, isOpaque := greyAt(picture, x, y); grey != greys[x] || isOpaque != opaque[x] {
				t.Fatalf("pixel %d, %d of a %T is %d and %t, want %d and %t", x, y, picture, greys[x], opaque[x], grey, isOpaque)
			}
		}
	}
}
