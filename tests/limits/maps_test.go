//go:build linux

package limits_test

import (
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
)

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 12345\n"

func pack(values ...any) string {
	var packed []byte
	for _, value := range values {
		packed, _ = binary.Append(packed, binary.LittleEndian, value) // this cannot fail, since every value has a fixed size
	}
	return string(packed)
}

// gltfHead starts a document whose accessor 0 is a triangle of that size on the floor,
// and whose accessor 1 is an upright one. The caller adds the other accessors.
func gltfHead(size float32) string {
	corners := pack([]float32{0, 0, 0, size, 0, 0, 0, 0, -size, 0, 0, 0, size, 0, 0, 0, size, 0})
	return `{"asset":{"version":"2.0"},"buffers":[{"uri":"data:;base64,` + base64.StdEncoding.EncodeToString([]byte(corners)) + `"}],
		"bufferViews":[{"byteLength":72}],"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3},
		{"bufferView":0,"byteOffset":36,"type":"VEC3","componentType":5126,"count":3}`
}

// gltf writes a scene with a third accessor of the given keys, and one mesh of the given accessor.
func (f folder) gltf(size float32, third string, positions int, nodes string) string {
	return f.text("m.gltf", gltfHead(size), `,{"type":"VEC3","componentType":5126,`, third, `}],"scenes":[{"nodes":[0]}],`,
		fmt.Sprintf(`"meshes":[{"primitives":[{"attributes":{"POSITION":%d}}]}],"nodes":[`, positions), nodes, "]}")
}

// nodeTree is a chain of nodes, each of which lists the next so many times. The last has the mesh.
func nodeTree(depth, copies int) string {
	var nodes strings.Builder
	for i := range depth {
		fmt.Fprintf(&nodes, `{"children":[%s%d]},`, strings.Repeat(fmt.Sprint(i+1, ","), copies-1), i+1)
	}
	return nodes.String() + `{"mesh":0}`
}

// yardOfNodes scatters upright triangles over a floor of 100 m, as copies of one mesh or each with its own.
func (f folder) yardOfNodes(count int, ownMeshes bool) string {
	return f.write("m.gltf", func(w io.Writer) {
		fmt.Fprint(w, gltfHead(0.3))
		for i := 1; i < count && ownMeshes; i++ {
			fmt.Fprint(w, `,{"bufferView":0,"byteOffset":36,"type":"VEC3","componentType":5126,"count":3}`)
		}
		fmt.Fprint(w, `],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}`)
		for i := 0; i == 0 || i < count && ownMeshes; i++ {
			fmt.Fprintf(w, `,{"primitives":[{"attributes":{"POSITION":%d}}]}`, 1+i)
		}
		fmt.Fprint(w, `],"nodes":[{"mesh":0,"scale":[333,1,333]}`)
		for i := range count {
			mesh := 1
			if ownMeshes {
				mesh += i
			}
			x, y := scatterWithClearing(i)
			fmt.Fprintf(w, `,{"mesh":%d,"translation":[%.3f,0,%.3f]}`, mesh, 40*x, -40*y)
		}
		fmt.Fprint(w, "]}")
	})
}

// scatter spreads points evenly over the unit square.
func scatter(i int) (x, y float32) {
	return float32(math.Mod(0.7548776662*float64(i), 1)), float32(math.Mod(0.5698402910*float64(i), 1))
}

// scatterWithClearing is like scatter, but leaves room for a robot.
func scatterWithClearing(i int) (x, y float32) {
	x, y = scatter(i)
	if x > 0.45 && x < 0.55 && y > 0.45 && y < 0.55 {
		x += 0.1
	}
	return x, y
}

type triangle [9]float32

// yard is a floor of 60 m with a post on it. Other triangles keep to one side, and leave room for a robot.
var yard = []triangle{{0, 0, 0, 60, 0, 0, 60, 60, 0}, {0, 0, 0, 60, 60, 0, 0, 60, 0}, {58, 58, 0, 59, 58, 0, 59, 58, 1}}

func eachTriangle(base []triangle, count int, shape func(i int) triangle, visit func(triangle)) {
	for _, t := range base {
		visit(t)
	}
	for i := range count {
		visit(shape(i))
	}
}

func (f folder) binarySTL(base []triangle, count int, shape func(i int) triangle) string {
	return f.write("m.stl", func(w io.Writer) {
		fmt.Fprint(w, strings.Repeat(" ", 80), pack(uint32(len(base)+count)))
		var record [50]byte
		eachTriangle(base, count, shape, func(t triangle) {
			for i, value := range t {
				binary.LittleEndian.PutUint32(record[12+4*i:], math.Float32bits(value))
			}
			_, _ = w.Write(record[:])
		})
	})
}

func (f folder) textSTL(count int, shape func(i int) triangle) string {
	return f.write("m.stl", func(w io.Writer) {
		fmt.Fprintln(w, "solid")
		eachTriangle(yard, count, shape, func(t triangle) {
			fmt.Fprintf(w, "facet normal 0 0 0\nouter loop\nvertex %v %v %v\nvertex %v %v %v\nvertex %v %v %v\nendloop\nendfacet\n",
				t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8])
		})
		fmt.Fprintln(w, "endsolid")
	})
}

func (f folder) obj(count int, shape func(i int) triangle) string {
	return f.write("m.obj", func(w io.Writer) {
		eachTriangle(yard, count, shape, func(t triangle) {
			fmt.Fprintf(w, "v %v %v %v\nv %v %v %v\nv %v %v %v\nf -3 -2 -1\n", t[0], t[2], -t[1], t[3], t[5], -t[4], t[6], t[8], -t[7])
		})
	})
}

// repeated writes a head, and then a line so many times.
func (f folder) repeated(name, head, line string, count int) string {
	return f.write(name, func(w io.Writer) {
		fmt.Fprint(w, head)
		for block := strings.Repeat(line, 1000); count > 0; count -= 1000 {
			fmt.Fprint(w, block)
		}
	})
}

// description writes the YAML file of an image.
func (f folder) description(image string) string {
	return f.text("m.yaml", "image: ", image, "\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
}

// pngChunks puts whatever is written to it in chunks of one kind.
type pngChunks struct {
	out  io.Writer
	kind string
}

func (c pngChunks) Write(data []byte) (int, error) {
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), c.kind...), data...)
	_, err := c.out.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
	return len(data), err
}

// The bits of a sample and the kind of colour, as a PNG's header gives them.
var (
	greyPNG   = [2]byte{8, 0}
	colourPNG = [2]byte{8, 6}
	deepPNG   = [2]byte{16, 6}
)

// png writes a square image with its YAML file. It holds only the rows that row gives.
func (f folder) png(side int, kind [2]byte, row func(y int) []byte) string {
	return f.description(f.write("i.png", func(w io.Writer) {
		fmt.Fprint(w, "\x89PNG\r\n\x1a\n")
		size := binary.BigEndian.AppendUint32(nil, uint32(side))
		fmt.Fprintf(pngChunks{w, "IHDR"}, "%s%s%s\x00\x00\x00", size, size, kind[:])
		pixels, _ := zlib.NewWriterLevel(pngChunks{w, "IDAT"}, zlib.BestSpeed) // this fails only for an invalid level
		for y := 0; y < side && row != nil; y++ {
			fmt.Fprintf(pixels, "\x00%s", row(y))
		}
		f.must(pixels.Close())
		fmt.Fprint(pngChunks{w, "IEND"})
	}))
}

// checkerboard gives rows that are white up to the row from, and chequered after it.
func checkerboard(side, from int, white, black string) func(y int) []byte {
	blank, chequered := []byte(strings.Repeat(white, side)), []byte(strings.Repeat(white+black, side/2+1))
	return func(y int) []byte {
		if y < from {
			return blank
		}
		return chequered[y%2*len(white):][:len(blank)]
	}
}
