// Package meshopt unpacks the buffer views of glTF's EXT_meshopt_compression and
// KHR_meshopt_compression, whose specifications give the terms used here.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var (
	errLength = errors.New("its length does not match its content")
	errHeader = errors.New("its header is of an unknown kind or version")
)

// Decode fills dst, which holds whole elements of stride bytes. Mode and filter are
// spelt as in the glTF file.
func Decode(dst, src []byte, stride int, mode, filter string) error {
	switch {
	case len(src) == 0:
		return errLength
	case mode == "ATTRIBUTES" && stride > 0 && stride%4 == 0 && stride <= 256:
		if err := decodeAttributes(dst, src, stride); err != nil {
			return err
		}
		return unfilter(dst, stride, filter)
	case mode == "TRIANGLES" && (stride == 2 || stride == 4) && len(dst)%(3*stride) == 0:
		return decodeTriangles(dst, src, stride)
	case mode == "INDICES" && (stride == 2 || stride == 4):
		return decodeIndices(dst, src, stride)
	}
	return fmt.Errorf("mode %.20q cannot make %d bytes with a stride of %d", mode, len(dst), stride)
}

// stream reads bytes. Past its end it returns zeros and sets overrun, so that loops need few checks.
type stream struct {
	rest    []byte
	overrun bool
}

var zeros [256]byte

// take returns the next n bytes, where n is at most 256.
func (s *stream) take(n int) []byte {
	if n > len(s.rest) {
		s.overrun = true
		return zeros[:n]
	}
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *stream) varint() uint32 {
	value, n := binary.Uvarint(s.rest)
	if n <= 0 {
		s.overrun = true
		return 0
	}
	s.rest = s.rest[n:]
	return uint32(value)
}

// finish checks that the stream was used up exactly.
func (s *stream) finish() error {
	if s.overrun || len(s.rest) > 0 {
		return errLength
	}
	return nil
}

// unzigzag maps 0, 1, 2, 3 to 0, -1, 1, -2, in two's complement.
func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
