package scenegen

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"paddock/simcore/internal/sim/geom"
)

const glbDocument = `{"asset":{"version":"2.0","generator":"Paddock"},"scene":0,"scenes":[{"nodes":[0]}],` +
	`"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],` +
	`"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":%d,"min":[%v,%v,%v],"max":[%v,%v,%v]}],` +
	`"bufferViews":[{"buffer":0,"byteLength":%d,"target":34962}],"buffers":[{"byteLength":%[8]d}]}`

// EncodeGLB returns triangles, of which there must be some, as binary glTF.
func EncodeGLB(tris []geom.Triangle) []byte {
	yUp := func(v geom.Vertex) geom.Vertex { return geom.Vertex{v[0], v[2], -v[1]} }
	low := yUp(tris[0][0])
	high := low
	for _, t := range tris {
		for _, v := range t {
			for axis, x := range yUp(v) {
				low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
			}
		}
	}
	size, least, most := 36*len(tris), low.Vec3(), high.Vec3()
	document := fmt.Sprintf(glbDocument, 3*len(tris), least.X, least.Y, least.Z, most.X, most.Y, most.Z, size)
	document += strings.Repeat(" ", -len(document)&3)

	total := 28 + len(document) + size
	out := append(make([]byte, 0, total), "glTF"...)
	word := func(n uint32) { out = binary.LittleEndian.AppendUint32(out, n) }
	word(2)
	word(uint32(total))
	word(uint32(len(document)))
	out = append(out, "JSON"+document...)
	word(uint32(size))
	out = append(out, "BIN\x00"...)
	for _, t := range tris {
		for _, v := range t {
			for _, x := range yUp(v) {
				word(math.Float32bits(x))
			}
		}
	}
	return out
}
