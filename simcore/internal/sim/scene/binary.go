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
// Version 1 ends there, and its ground is flat. Version 2 goes on with a storedGround, the levels' heights and the visuals.
// A map of storeys is instead the byte stackVersion, the main one's index, and each stored map after its length as a uint32.
const (
	storedMagic   = "PMAP"
	flatVersion   = 1
	levelsVersion = 2
	stackVersion  = 3
	triangleBytes = 36
)

type storedHeader struct {
	NameBytes             uint16
	Triangles             uint32
	GridWidth, GridHeight uint32 // Zero if there is no grid.
	Floor, Resolution     float64
	Origin                geom.Vec2
}

type storedGround struct {
	Ground     Ground
	Levels     uint8
	HasVisuals bool
	Visuals    uint32
	Offset     geom.Vec2
}

// MarshalBinary stores everything about the map but its look and its warnings, bit for bit.
func (m *Map) MarshalBinary() ([]byte, error) {
	if m.Storeys != nil {
		return m.marshalStack()
	}
	name := m.Name[:min(len(m.Name), math.MaxUint16)]
	header := storedHeader{NameBytes: uint16(len(name)), Triangles: uint32(len(m.Triangles)), Floor: m.Floor}
	var cells []int8
	if g := m.Grid; g != nil {
		header.GridWidth, header.GridHeight = uint32(g.Width), uint32(g.Height)
		header.Resolution, header.Origin, cells = g.Resolution, g.Origin, g.Cells
	}
	out := bytes.NewBuffer(append([]byte(storedMagic), levelsVersion))
	compressor, err := flate.NewWriter(out, 2)
	if err != nil {
		return nil, err
	}
	for _, part := range []any{header, []byte(name), cells} {
		if err := binary.Write(compressor, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	ground := storedGround{m.Ground, uint8(len(m.Levels)), m.Visuals != nil, uint32(len(m.Visuals)), m.Offset}
	err = errors.Join(writeTriangles(compressor, m.Triangles), binary.Write(compressor, binary.LittleEndian, ground),
		binary.Write(compressor, binary.LittleEndian, m.Levels), writeTriangles(compressor, m.Visuals), compressor.Close())
	return out.Bytes(), err
}

func (m *Map) marshalStack() ([]byte, error) {
	out := append([]byte(storedMagic), stackVersion, byte(-m.LowestLevel()))
	for _, storey := range m.Storeys {
		stored, err := storey.MarshalBinary()
		if err != nil {
			return nil, err
		}
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(stored))), stored...)
	}
	return out, nil
}

func readStack(data []byte) (*Map, error) {
	if len(data) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	var storeys []*Map
	main, triangles := int(data[0]), 0
	for data = data[1:]; len(data) > 0; {
		if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
			return nil, io.ErrUnexpectedEOF
		}
		stored, storey := data[4:][:binary.LittleEndian.Uint32(data)], new(Map)
		if !bytes.HasPrefix(stored, append([]byte(storedMagic), levelsVersion)) || len(storeys) == MaxLevels || triangles > MaxTriangles {
			return nil, errors.New("its levels are not those of a map")
		}
		if err := storey.UnmarshalBinary(stored); err != nil {
			return nil, err
		}
		storeys, data, triangles = append(storeys, storey), data[4+len(stored):], triangles+len(storey.Triangles)+len(storey.Visuals)
	}
	if main >= len(storeys) {
		return nil, errors.New("it has no main floor")
	}
	return Stack(storeys, main)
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
	var read *Map
	var err error
	switch data[0] {
	case flatVersion, levelsVersion:
		stream := flate.NewReader(bytes.NewReader(data[1:]))
		if read, err = readStored(stream, len(data)); err == nil && data[0] == levelsVersion {
			err = read.readGround(stream, len(data))
		}
	case stackVersion:
		read, err = readStack(data[1:])
	default:
		return fmt.Errorf("the stored map has version %d, and this release reads up to version %d; use a newer release", data[0], stackVersion)
	}
	if err != nil {
		return fmt.Errorf("the stored map is damaged: %w", err)
	}
	*m = *read
	return nil
}

const maxDeflateRatio = 1032

func (m *Map) readGround(r io.Reader, compressedBytes int) error {
	var stored storedGround
	if err := binary.Read(r, binary.LittleEndian, &stored); err != nil {
		return err
	}
	if m.Ground, m.Offset = stored.Ground, stored.Offset; stored.Levels > 0 {
		m.Levels = make([]float64, stored.Levels)
	}
	if err := binary.Read(r, binary.LittleEndian, m.Levels); err != nil {
		return err
	}
	levels := m.LevelHeights()
	if m.Ground > FlatGround || !(max(math.Abs(m.Offset.X), math.Abs(m.Offset.Y)) <= MaxOffset) || len(levels) > MaxLevels ||
		!geom.Finite(levels...) || !slices.IsSorted(levels) || !slices.Contains(levels, m.Floor) || len(levels) > 1 && (m.Grid != nil || m.Ground == FlatGround) {
		return errors.New("its ground or its levels are out of range")
	}
	if !stored.HasVisuals {
		return nil
	}
	count := stored.Visuals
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
	if extent := max(math.Abs(h.Floor), h.Resolution); !(extent <= MaxCoordinate && max(math.Abs(h.Origin.X), math.Abs(h.Origin.Y)) <= MaxOffset) || (cells > 0 && h.Resolution <= 0) {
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
	m, err := FromTriangles(string(name), triangles)
	if err != nil {
		return nil, err
	}
	m.Floor, m.Ground = h.Floor, FlatGround
	if cells > 0 {
		m.Grid = grid
	}
	return m, nil
}
