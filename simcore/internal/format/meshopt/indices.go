package meshopt

import "encoding/binary"

func putIndex(dst []byte, size int, index uint32) []byte {
	if size == 2 {
		binary.LittleEndian.PutUint16(dst, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(dst, index)
	}
	return dst[size:]
}

func decodeIndices(dst, src []byte, size int) error {
	const tail = 4
	if src[0] != 0xd1 {
		return errHeader
	}
	if len(src) < 1+len(dst)/size+tail {
		return errLength
	}
	in := stream{rest: src[1 : len(src)-tail]}
	var baselines [2]uint32
	for len(dst) > 0 {
		code := in.varint()
		baselines[code&1] += unzigzag(code >> 1)
		dst = putIndex(dst, size, baselines[code&1])
	}
	return in.finish()
}

// fifo holds the last sixteen values.
type fifo[T any] struct {
	values [16]T
	pushed byte
}

func (r *fifo[T]) push(v T)     { r.pushed++; r.values[r.pushed%16] = v }
func (r *fifo[T]) at(by byte) T { return r.values[(r.pushed-by)%16] }

type triangleDecoder struct {
	stream
	table      []byte
	edges      fifo[[2]uint32]
	vertices   fifo[uint32]
	next, last uint32
}

func decodeTriangles(dst, src []byte, size int) error {
	const tableSize = 16
	count := len(dst) / size / 3
	if src[0] != 0xe1 {
		return errHeader
	}
	if len(src) < 1+count+tableSize {
		return errLength
	}
	d := triangleDecoder{stream: stream{rest: src[1+count : len(src)-tableSize]}, table: src[len(src)-tableSize:]}
	for _, code := range src[1:][:count] {
		var t [3]uint32
		if code < 0xf0 {
			t = d.withSharedEdge(code>>4, code&15)
		} else {
			t = d.withoutSharedEdge(code & 15)
			d.edges.push([2]uint32{t[1], t[0]})
		}
		d.edges.push([2]uint32{t[2], t[1]})
		d.edges.push([2]uint32{t[0], t[2]})
		for _, index := range t {
			dst = putIndex(dst, size, index)
		}
	}
	return d.finish()
}

func (d *triangleDecoder) nextNew() uint32 { d.next++; return d.next - 1 }

func (d *triangleDecoder) step(by uint32) uint32 { d.last += by; return d.last }

// withSharedEdge decodes a triangle that shares a recent edge.
func (d *triangleDecoder) withSharedEdge(age, third byte) [3]uint32 {
	edge := d.edges.at(age)
	t := [3]uint32{edge[0], edge[1]}
	switch third {
	case 0:
		t[2] = d.nextNew()
	case 13:
		t[2] = d.step(^uint32(0))
	case 14:
		t[2] = d.step(1)
	case 15:
		t[2] = d.step(unzigzag(d.varint()))
	default:
		t[2] = d.vertices.at(third)
		return t
	}
	d.vertices.push(t[2])
	return t
}

// withoutSharedEdge decodes a triangle that shares no recent edge.
func (d *triangleDecoder) withoutSharedEdge(code byte) (t [3]uint32) {
	const unseen, explicit = 0, 15 // Other sources are recent vertices.
	pair := d.table[code]
	if code >= 14 {
		pair = d.take(1)[0]
		if pair == 0 {
			d.next = 0
		}
	}
	sources := [3]byte{unseen, pair >> 4, pair & 15}
	if code == 15 {
		sources[0] = explicit
	}
	before := d.vertices
	for i, source := range sources {
		switch source {
		case unseen:
			t[i] = d.nextNew()
		case explicit:
			t[i] = d.step(unzigzag(d.varint()))
		default:
			t[i] = before.at(source - 1)
			continue
		}
		d.vertices.push(t[i])
	}
	return t
}
