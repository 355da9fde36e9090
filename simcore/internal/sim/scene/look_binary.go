package scene

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// A stored look is a version byte and a DEFLATE stream. The stream holds a storedLook, then its panels, its textures
// as a name and a file each, its materials as a name and a storedMaterial each, its lists of UVs, and its
// coats as a model's name and a storedCoat each. A name, a file and a list start with their length as a uint32. All is little-endian.
const lookVersion = 1

// maxLookBytes bounds the stream: all textures, and the coats and UVs of the largest map.
const maxLookBytes = 1 << 30

type storedLook struct{ Panels, Textures, Materials, UVs, Coats uint32 }

// In these, a reference counts from 1, and is 0 for none.
type (
	storedMaterial struct {
		Colour          Colour
		Retroreflective bool
		Texture         uint32
	}
	storedCoat struct {
		Start, End, Material, UVs uint32
		Mirrored                  bool
	}
)

// references numbers things in the order that they are met.
type references[T comparable] struct {
	list    []T
	numbers map[T]uint32
}

func (r *references[T]) number(thing T) uint32 {
	var none T
	if r.numbers == nil {
		r.numbers = map[T]uint32{none: 0}
	}
	if _, known := r.numbers[thing]; !known {
		r.list = append(r.list, thing)
		r.numbers[thing] = uint32(len(r.list))
	}
	return r.numbers[thing]
}

// MarshalLook stores the coats and the panels, which MarshalBinary leaves out. Textures, which are most of that, may be left out too.
func (m *Map) MarshalLook(withTextures bool) ([]byte, error) {
	var materials references[*Material]
	var textures references[*Texture]
	var uvs references[[2]*UV] // by their first and last
	var uvLists, rest []any
	sized := func(parts []any, length int, data any) []any { return append(parts, uint32(length), data) }
	for _, c := range m.Coats {
		stored := storedCoat{Start: uint32(c.Start), End: uint32(c.End), Material: materials.number(c.Material), Mirrored: c.Mirrored}
		if withTextures && c.UVs != nil {
			if stored.UVs = uvs.number([2]*UV{&c.UVs[0], &c.UVs[len(c.UVs)-1]}); 2*len(uvs.list) > len(uvLists) {
				uvLists = sized(uvLists, len(c.UVs), c.UVs)
			}
		}
		rest = append(sized(rest, len(c.Model), []byte(c.Model)), stored)
	}
	var ofMaterials, ofTextures []any
	for _, material := range materials.list {
		stored := storedMaterial{Colour: material.Colour, Retroreflective: material.Retroreflective}
		if material.Texture != nil {
			stored.Texture = textures.number(material.Texture)
		}
		ofMaterials = append(sized(ofMaterials, len(material.Name), []byte(material.Name)), stored)
	}
	for _, texture := range textures.list {
		file := texture.Encoded
		if !withTextures {
			file = nil
		}
		ofTextures = sized(sized(ofTextures, len(texture.Name), []byte(texture.Name)), len(file), file)
	}
	header := storedLook{uint32(len(m.Panels)), uint32(len(textures.list)), uint32(len(materials.list)), uint32(len(uvs.list)), uint32(len(m.Coats))}
	out := bytes.NewBuffer([]byte{lookVersion})
	compressor, err := flate.NewWriter(out, flate.BestSpeed)
	for _, part := range slices.Concat([]any{header, m.Panels}, ofTextures, ofMaterials, uvLists, rest) {
		if err == nil {
			err = binary.Write(compressor, binary.LittleEndian, part)
		}
	}
	err = errors.Join(err, compressor.Close())
	return out.Bytes(), err
}

// lookReader keeps its first error, after which it reads nothing.
type lookReader struct {
	*bytes.Reader
	err error
}

func (r *lookReader) read(into any) {
	if r.err == nil {
		r.err = binary.Read(r.Reader, binary.LittleEndian, into)
	}
}

func readList[T any](r *lookReader, length uint32) []T {
	if r.err == nil && int64(length)*int64(binary.Size(new(T))) > int64(r.Len()) {
		r.err = io.ErrUnexpectedEOF
	}
	if r.err != nil || length == 0 {
		return nil
	}
	list := make([]T, length)
	r.read(list)
	return list
}

func readSized[T any](r *lookReader) []T {
	var length uint32
	r.read(&length)
	return readList[T](r, length)
}

// readReferred reads count things. The result starts with the zero value, so that references index it.
func readReferred[T any](r *lookReader, count uint32, read func() T) []T {
	list := make([]T, 1)
	if count > MaxTriangles {
		r.err = errors.New("a list is too long")
	}
	for r.err == nil && len(list) <= int(count) {
		list = append(list, read())
	}
	return list
}

func follow[T any](r *lookReader, list []T, reference uint32) T {
	if int(reference) >= len(list) {
		r.err, reference = errors.New("a reference leads nowhere"), 0
	}
	return list[reference]
}

// UnmarshalLook reads what MarshalLook wrote into the map that it was written from.
func (m *Map) UnmarshalLook(data []byte) error {
	if len(data) == 0 || data[0] != lookVersion {
		return errors.New("the map's stored look is of a version that this release does not read; use a newer release")
	}
	plain, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data[1:])), maxLookBytes))
	r := &lookReader{bytes.NewReader(plain), err}
	var header storedLook
	r.read(&header)
	m.Panels = readList[geom.Triangle](r, header.Panels)
	textures := readReferred(r, header.Textures, func() *Texture { return &Texture{string(readSized[byte](r)), readSized[byte](r)} })
	materials := readReferred(r, header.Materials, func() *Material {
		name, stored := readSized[byte](r), storedMaterial{}
		r.read(&stored)
		return &Material{string(name), stored.Colour, follow(r, textures, stored.Texture), stored.Retroreflective}
	})
	uvs, end := readReferred(r, header.UVs, func() []UV { return readSized[UV](r) }), 0
	m.Coats = readReferred(r, header.Coats, func() Coat {
		model, stored := readSized[byte](r), storedCoat{}
		r.read(&stored)
		c := Coat{int(stored.Start), int(stored.End), follow(r, materials, stored.Material), follow(r, uvs, stored.UVs), stored.Mirrored, string(model)}
		if r.err == nil && (c.Start < end || c.End <= c.Start || c.End > m.SensedCount() || c.UVs != nil && len(c.UVs) != c.End-c.Start) {
			r.err = errors.New("a coat does not fit the triangles")
		}
		end = c.End
		return c
	})[1:]
	if r.err != nil {
		return fmt.Errorf("the map's stored look is damaged: %w", r.err)
	}
	return nil
}
