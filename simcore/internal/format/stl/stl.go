// Package stl reads STL files, binary and text.
package stl

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	headerSize = 84 // 80 bytes of comment, and the count of triangles.
	recordSize = 50 // A normal, three corners and two spare bytes.
)

// Decode returns the file's triangles, in its own axes and units.
func Decode(file *io.SectionReader) ([]geom.Triangle, error) {
	// Some binary files also start with "solid", but their count of triangles has a zero byte.
	if text := mapfile.TextHead(file, 2*headerSize); strings.HasPrefix(strings.ToLower(text), "solid") && !strings.Contains(text, "\x00") {
		return decodeText(file)
	}
	header := mapfile.Head(file, headerSize)
	if len(header) < headerSize {
		return nil, mapfile.CutOff("it ends inside its header")
	}
	count, room := int64(binary.LittleEndian.Uint32(header[80:])), (file.Size()-headerSize)/recordSize
	if count == 0 {
		count = room // A writer that streams may leave the count at zero.
	}
	switch {
	case count > room && header[headerSize-1] != 0:
		return nil, mapfile.Damaged("it starts with %.12q and claims %d triangles in %d bytes, so it is not STL", header, count, file.Size())
	case count > room:
		return nil, mapfile.CutOff("it has %d of its %d triangles", room, count)
	case count > scene.MaxTriangles:
		return nil, scene.TooLarge("triangles", scene.MaxTriangles)
	}
	records := bufio.NewReaderSize(io.NewSectionReader(file, headerSize, count*recordSize), 64<<10)
	triangles := make([]geom.Triangle, count)
	var record [recordSize]byte
	for k := range triangles {
		if _, err := io.ReadFull(records, record[:]); err != nil {
			return nil, err
		}
		for i := range 9 {
			triangles[k][i/3][i%3] = math.Float32frombits(binary.LittleEndian.Uint32(record[12+4*i:]))
		}
	}
	return triangles, nil
}

func decodeText(file *io.SectionReader) ([]geom.Triangle, error) {
	is := func(word []byte, keyword string) bool {
		return len(word) == len(keyword) && bytes.EqualFold(word, []byte(keyword))
	}
	facets, err := mapfile.CountWord(file, "dloop") // The end of "endloop", since a rare first letter is found faster.
	if err != nil {
		return nil, err
	}
	if facets > scene.MaxTriangles {
		return nil, scene.TooLarge("triangles", scene.MaxTriangles)
	}
	triangles := make([]geom.Triangle, 0, facets)
	var facet geom.Triangle
	corners, ended := 0, false
	err = mapfile.EachLine(file, func(line *mapfile.Line) (err error) {
		for word := line.Word(); len(word) > 0 && err == nil; word = line.Word() {
			switch {
			case is(word, "solid"), is(word, "endsolid"):
				ended = is(word, "endsolid")
				return nil // The rest is a name.
			case is(word, "vertex") && corners < len(facet):
				facet[corners], err = line.Vertex()
				corners++
			case is(word, "vertex"), is(word, "endloop") && corners < len(facet):
				return line.Fault("a facet does not have three corners")
			case is(word, "endloop") && len(triangles) == scene.MaxTriangles:
				return scene.TooLarge("triangles", scene.MaxTriangles)
			case is(word, "endloop"):
				triangles, corners = append(triangles, facet), 0
			}
		}
		return err
	})
	if err == nil && !ended {
		err = mapfile.CutOff("there is no endsolid after its %d triangles", len(triangles))
	}
	return triangles, err
}
