package gltf

import (
	"encoding/binary"
	"math"

	"paddock/simcore/internal/format/mapfile"
)

// Component types, numbered as in OpenGL.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes = map[natural]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	typeWidths     = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
)

// array reads an accessor's elements in place. Its data holds all count of them.
type array struct {
	data          []byte
	count, stride int
	componentType natural
	normalized    bool
}

// at returns component c of element i.
func (a *array) at(i, c int) float64 {
	element := a.data[i*a.stride:]
	var value, full float64
	switch a.componentType {
	case typeFloat32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(element[4*c:])))
	case typeUint32:
		return float64(binary.LittleEndian.Uint32(element[4*c:]))
	case typeUint16:
		value, full = float64(binary.LittleEndian.Uint16(element[2*c:])), math.MaxUint16
	case typeInt16:
		value, full = float64(int16(binary.LittleEndian.Uint16(element[2*c:]))), math.MaxInt16
	case typeUint8:
		value, full = float64(element[c]), math.MaxUint8
	case typeInt8:
		value, full = float64(int8(element[c])), math.MaxInt8
	}
	if a.normalized {
		return max(value/full, -1)
	}
	return value
}

// index returns element i of an array of indices, which must be below limit.
func (a *array) index(i, limit int) (int, error) {
	value := a.at(i, 0)
	if value >= 0 && value < float64(limit) {
		return int(value), nil
	}
	return 0, mapfile.Damaged("an index is %v, in a list of %d", value, limit)
}

// array opens an accessor, which must have the given type, such as "VEC3".
func (d *decoder) array(index natural, wantType string) (*array, error) {
	acc, err := item(d.Accessors, index, "accessor")
	if err != nil {
		return nil, err
	}
	size := componentSizes[acc.ComponentType] * typeWidths[wantType]
	if acc.Type != wantType || size == 0 {
		return nil, mapfile.Damaged("accessor %d holds %.20q of component type %d, where %s is needed", index, acc.Type, acc.ComponentType, wantType)
	}
	if a := d.sparse[index]; a != nil {
		return a, nil
	}
	// With no buffer view, every element is zero.
	a := &array{data: make([]byte, size), count: int(acc.Count), componentType: acc.ComponentType, normalized: acc.Normalized}
	if acc.BufferView != nil {
		a.data, a.stride, err = d.elements(*acc.BufferView, acc.ByteOffset, a.count, size)
		if err != nil {
			return nil, err
		}
	}
	if acc.Sparse != nil {
		if err := d.applySparse(a, acc, size); err != nil {
			return nil, err
		}
		d.sparse[index] = a
	}
	return a, nil
}

// elements finds count elements of size bytes in a buffer view.
func (d *decoder) elements(view, offset natural, count, size int) (data []byte, stride int, err error) {
	data, stride, err = d.view(view)
	if err != nil {
		return nil, 0, err
	}
	stride = max(stride, size)
	if end := int(offset) + max(0, (count-1)*stride+size); end > len(data) {
		return nil, 0, mapfile.Damaged("an accessor needs %d bytes of buffer view %d, which has %d", end, view, len(data))
	}
	return data[offset:], stride, nil
}

// applySparse gives a its own copy of the elements, with the accessor's replacements.
func (d *decoder) applySparse(a *array, acc *accessor, size int) (err error) {
	sparse := acc.Sparse
	indices := array{count: int(sparse.Count), componentType: sparse.Indices.ComponentType}
	indexSize := componentSizes[indices.componentType]
	if indexSize == 0 || indices.count > a.count {
		return mapfile.Damaged("a sparse accessor replaces %d of %d elements by indices of component type %d", indices.count, a.count, indices.componentType)
	}
	indices.data, indices.stride, err = d.elements(sparse.Indices.BufferView, sparse.Indices.ByteOffset, indices.count, indexSize)
	if err != nil {
		return err
	}
	values, stride, err := d.elements(sparse.Values.BufferView, sparse.Values.ByteOffset, indices.count, size)
	if err != nil {
		return err
	}
	dense, err := d.allocate(a.count * size)
	if err != nil {
		return err
	}
	for i := range a.count {
		copy(dense[i*size:][:size], a.data[i*a.stride:])
	}
	for i := range indices.count {
		target, err := indices.index(i, a.count)
		if err != nil {
			return err
		}
		copy(dense[target*size:][:size], values[i*stride:])
	}
	a.data, a.stride = dense, size
	return nil
}
