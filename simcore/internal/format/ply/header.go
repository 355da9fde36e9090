package ply

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"paddock/simcore/internal/format/mapfile"
)

const maxHeaderBytes = 1 << 20

// header declares what the rest of the file holds.
type header struct {
	order    binary.ByteOrder // Nil if the body is text.
	elements []element
}

// element is a table, such as that of the vertices.
type element struct {
	name       string
	count      int
	properties []property
}

// property is a column of an element: one number, or a list that starts with its length.
type property struct {
	name          string
	length, value scalar // The length is zero unless this is a list.
}

// scalar is a type of number.
type scalar struct {
	size          int // bytes
	signed, float bool
}

var scalars = map[string]scalar{
	"char": {size: 1, signed: true}, "int8": {size: 1, signed: true}, "uchar": {size: 1}, "uint8": {size: 1},
	"short": {size: 2, signed: true}, "int16": {size: 2, signed: true}, "ushort": {size: 2}, "uint16": {size: 2},
	"int": {size: 4, signed: true}, "int32": {size: 4, signed: true}, "uint": {size: 4}, "uint32": {size: 4},
	"float": {size: 4, float: true}, "float32": {size: 4, float: true}, "double": {size: 8, float: true}, "float64": {size: 8, float: true},
}

func (p property) isList() bool { return p.length.size > 0 }

// column returns the place of the first property that has one of the names, or -1.
func (e *element) column(list bool, names ...string) int {
	return slices.IndexFunc(e.properties, func(p property) bool { return p.isList() == list && slices.Contains(names, p.name) })
}

// readHeader leaves r at the first byte of the body.
func readHeader(r *bufio.Reader) (*header, error) {
	h, hasFormat := new(header), false
	for size, number := 0, 1; ; number++ {
		line, err := r.ReadSlice('\n')
		size += len(line)
		words := strings.Fields(string(line))
		switch {
		case number == 1 && !slices.Equal(words, []string{"ply"}):
			return nil, mapfile.Damaged("it starts with %.12q, so it is not PLY", line)
		case size > maxHeaderBytes || errors.Is(err, bufio.ErrBufferFull):
			return nil, mapfile.Damaged("its header does not end")
		case errors.Is(err, io.EOF):
			return nil, mapfile.CutOff("it ends inside its header")
		case err != nil:
			return nil, err
		case len(words) == 0:
		case words[0] == "end_header" && !hasFormat:
			return nil, mapfile.Damaged("its header has no format line")
		case words[0] == "end_header":
			return h, nil
		case !h.declare(words):
			return nil, mapfile.Damaged("line %d: %.60q is not a declaration of PLY", number, strings.Join(words, " "))
		default:
			hasFormat = hasFormat || words[0] == "format"
		}
	}
}

// declare takes one line of the header, and reports whether it is well formed. Other keywords are comments.
func (h *header) declare(words []string) bool {
	switch words[0] {
	case "format":
		known := false
		if len(words) == 3 {
			h.order, known = map[string]binary.ByteOrder{"ascii": nil, "binary_little_endian": binary.LittleEndian, "binary_big_endian": binary.BigEndian}[words[1]]
		}
		return known
	case "element":
		if len(words) != 3 {
			return false
		}
		count, err := strconv.ParseUint(words[2], 10, 31)
		h.elements = append(h.elements, element{name: words[1], count: int(count)})
		return err == nil
	case "property":
		var p property
		if len(words) == 3 {
			p = property{name: words[2], value: scalars[words[1]]}
		} else if len(words) == 5 && words[1] == "list" && scalars[words[2]].size > 0 {
			p = property{name: words[4], length: scalars[words[2]], value: scalars[words[3]]}
		}
		if p.value.size == 0 || len(h.elements) == 0 {
			return false
		}
		last := &h.elements[len(h.elements)-1]
		last.properties = append(last.properties, p)
	}
	return true
}
