package ply

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"

	"paddock/simcore/internal/format/mapfile"
)

// valueReader returns the next number of the body, or [io.EOF]. A float64 holds every type of PLY exactly.
type valueReader func(scalar) (float64, error)

func textValues(r io.Reader) valueReader {
	words := bufio.NewScanner(r)
	words.Split(bufio.ScanWords)
	return func(scalar) (float64, error) {
		if !words.Scan() {
			if errors.Is(words.Err(), bufio.ErrTooLong) {
				return 0, mapfile.Damaged("it says that it is text, and holds something else")
			} else if words.Err() != nil {
				return 0, words.Err()
			}
			return 0, io.EOF
		}
		value, err := strconv.ParseFloat(words.Text(), 64)
		if err != nil {
			return 0, mapfile.Damaged("%s", mapfile.NotANumber(words.Text()))
		}
		return value, nil
	}
}

func binaryValues(r *bufio.Reader, order binary.ByteOrder) valueReader {
	return func(s scalar) (float64, error) {
		b, err := r.Peek(s.size)
		if err != nil {
			return 0, err
		}
		var bits uint64
		switch s.size {
		case 1:
			bits = uint64(b[0])
		case 2:
			bits = uint64(order.Uint16(b))
		case 4:
			bits = uint64(order.Uint32(b))
		default:
			bits = order.Uint64(b)
		}
		_, err = r.Discard(s.size)
		switch unused := 64 - 8*s.size; {
		case s.float && s.size == 4:
			return float64(math.Float32frombits(uint32(bits))), err
		case s.float:
			return math.Float64frombits(bits), err
		case s.signed:
			return float64(int64(bits<<unused) >> unused), err
		}
		return float64(bits), err
	}
}
