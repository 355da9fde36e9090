package scene

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// A stored map is the magic, a version byte and a DEFLATE stream. The stream holds
// a storedHeader, the name, the grid's cells and the triangles, all little-endian.
// Version 2, which only a map with visuals has, adds their count as a uint32, and their triangles.
const (
	storedMagic    = "PMAP"
	plainVersion   = 1
	visualsVersion = 2
	triangleBytes  = 36
)

type storedHeader struct {
	NameBytes             uint16
	Triangles             uint32
	GridWidth, GridHeight uint32 // Zero if there is no grid.
	Floor, Resolution     float64
	Origin                geom.Vec2
}

// MarshalBinary stores everything about the map but its warnings, bit for bit.
func (m *Map) MarshalBinary() ([]byte, error) {
	name := m.Name[:min(len(m.Name), math.MaxUint16)]
	header := storedHeader{NameBytes: uint16(len(name)), Triangles: uint32(len(m.Triangles)), Floor: m.Floor}
	var cells []int8
	if g := m.Grid; g != nil {
		header.GridWidth, header.GridHeight = uint32(g.Width), uint32(g.Height)
		header.Resolution, header.Origin, cells = g.Resolution, g.Origin, g.Cells
	}
	version := byte(plainVersion)
	if m.Visuals != nil {
		version = visualsVersion
	}
	out := bytes.NewBuffer(append([]byte(storedMagic), version))
	compressor, err := flate.NewWriter(out, 2)
	if err != nil {
		return nil, err
	}
	for _, part := range []any{header, []byte(name), cells} {
		if err := binary.Write(compressor, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	err = writeTriangles(compressor, m.Triangles)
	if m.Visuals != nil {
		err = errors.Join(err, binary.Write(compressor, binary.LittleEndian, uint32(len(m.Visuals))), writeTriangles(compressor, m.Visuals))
	}
	err = errors.Join(err, compressor.Close())
	return out.Bytes(), err
}

func writeTriangles(w io.Writer, triangles []geom.Triangle) error {
	var record [triangleBytes]byte
	for _, t := range triangles {
		for i := range 9 {
			binary.LittleEndian.PutUint32(record[4*i:], math.Float32bits(t[i/3][i%3]))
		}
		if _, err := w.Write(record[:]); err != nil {
			return err
		}
	}
	return nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (m *Map) UnmarshalBinary(data []byte) error {
	data, isMap := bytes.CutPrefix(data, []byte(storedMagic))
	if !isMap || len(data) == 0 {
		return errors.New("this is not a stored map")
	}
	if data[0] != plainVersion && data[0] != visualsVersion {
		return fmt.Errorf("the stored map has version %d, and this release reads up to version %d; use a newer release", data[0], visualsVersion)
	}
	stream := flate.NewReader(bytes.NewReader(data[1:]))
	read, err := readStored(stream, len(data))
	if err == nil && data[0] == visualsVersion {
		err = read.readVisuals(stream, len(data))
	}
	if err != nil {
		return fmt.Errorf("the stored map is damaged: %w", err)
	}
	*m = *read
	return nil
}

const maxDeflateRatio = 1032

func (m *Map) readVisuals(r io.Reader, compressedBytes int) error {
	var count uint32
	if err := binary.Read(r, binary.LittleEndian, &count); err != nil {
		return err
	}
	if count > MaxTriangles || uint64(count)*triangleBytes > uint64(compressedBytes)*maxDeflateRatio {
		return fmt.Errorf("it claims %d visual triangles in %d bytes, and the limit is %d", count, compressedBytes, MaxTriangles)
	}
	triangles, err := readTriangles(r, count)
	if err != nil {
		return err
	}
	return m.SetVisuals(triangles)
}

func readTriangles(r io.Reader, count uint32) ([]geom.Triangle, error) {
	triangles := make([]geom.Triangle, count)
	var record [triangleBytes]byte
	for k := range triangles {
		if _, err := io.ReadFull(r, record[:]); err != nil {
			return nil, err
		}
		for i := range 9 {
			triangles[k][i/3][i%3] = math.Float32frombits(binary.LittleEndian.Uint32(record[4*i:]))
		}
	}
	return triangles, nil
}

func readStored(r io.Reader, compressedBytes int) (*Map, error) {
	var h storedHeader
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return nil, err
	}
	cells := uint64(h.GridWidth) * uint64(h.GridHeight)
	if h.Triangles > MaxTriangles || cells > MaxCells || uint64(h.Triangles)*triangleBytes+cells > uint64(compressedBytes)*maxDeflateRatio {
		return nil, fmt.Errorf("it claims %d triangles and %d cells in %d bytes, and the limits are %d and %d",
			h.Triangles, cells, compressedBytes, MaxTriangles, MaxCells)
	}
	if extent := max(math.Abs(h.Floor), h.Resolution, math.Abs(h.Origin.X), math.Abs(h.Origin.Y)); !(extent <= MaxCoordinate) || (cells > 0 && h.Resolution <= 0) {
		return nil, errors.New("its floor or its grid is out of range")
	}
	name, grid := make([]byte, h.NameBytes), &Grid{Width: int(h.GridWidth), Height: int(h.GridHeight), Resolution: h.Resolution, Origin: h.Origin, Cells: make([]int8, cells)}
	for _, part := range []any{name, grid.Cells} {
		if err := binary.Read(r, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	triangles, err := readTriangles(r, h.Triangles)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(grid.Cells, func(cell int8) bool { return cell < Unknown || cell > Occupied }) {
		return nil, errors.New("a cell of its grid is out of range")
	}
	m, err := newMap(string(name), triangles)
	if err != nil {
		return nil, err
	}
	m.Floor = h.Floor
	if cells > 0 {
		m.Grid = grid
	}
	return m, nil
}
