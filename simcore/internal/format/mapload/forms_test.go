package mapload

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// room is the same under no turn and no mirror. Each letter is half a metre, and the
// bottom left corner is at (-2, -1.5).
var room = []string{
	"######??????",
	"#....#??????",
	"#....#######",
	"#.#........#",
	"#........#.#",
	"#.......##.#",
	"############",
}

// roomMesh is the room as a slab and boxes, made without the code under test.
func roomMesh() []geom.Triangle {
	triangles := scene.AppendBox(nil, geom.Vec3{X: -2, Y: -1.5, Z: -0.25}, geom.Vec3{X: 4, Y: 2})
	for row, letters := range room {
		for column, letter := range letters {
			if corner := (geom.Vec3{X: float64(column)/2 - 2, Y: 1.5 - float64(row)/2}); letter == '#' {
				triangles = scene.AppendBox(triangles, corner, corner.Add(geom.Vec3{X: 0.5, Y: 0.5, Z: 2}))
			}
		}
	}
	return triangles
}

// form is the room in one format. Its first file is the map.
type form struct {
	files   []file
	options Options
}

type file struct{ name, content string }

func roomForms() map[string]form {
	forms := gltfForms()
	forms["binary STL"] = form{files: []file{{"room.STL", binarySTL(1)}}}
	forms["STL in millimetres"] = form{[]file{{"room.stl", binarySTL(1000)}}, Options{Scale: 0.001}}
	forms["text STL"] = form{files: []file{{"room.stl", "\ufeff" + strings.ReplaceAll(textSTL(), "\n", "\r\n")}}}
	forms["OBJ"] = form{files: []file{{"room.obj", objText(yUp)}}}
	forms["OBJ with Z up"] = form{[]file{{"room.obj", strings.ReplaceAll(objText(slices.Clone), "\n", "\r")}}, Options{Up: "Z"}}
	forms["COLLADA with Y up"] = form{files: []file{{"room.DAE", colladaText("Y_UP", yUp)}}}
	forms["COLLADA with Z up"] = form{files: []file{{"room.dae", colladaText("Z_UP", slices.Clone)}}}
	forms["text PLY"] = form{[]file{{"room.ply", plyText(false)}}, Options{Up: "z"}}
	forms["binary PLY"] = form{[]file{{"room.ply", plyText(true)}}, Options{Up: "z"}}
	for name, content := range roomImages() {
		forms[name] = form{files: []file{{"room.yaml", roomYAML("salle d'été " + name)}, {"salle d'été " + name, content}}}
	}
	return forms
}

func yUp(v []float32) []float32 { return []float32{v[0], v[2], -v[1]} }

func pack(values ...any) string {
	var out bytes.Buffer
	for _, v := range values {
		if err := binary.Write(&out, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return out.String()
}

func binarySTL(unitsPerMetre float64) string {
	triangles := roomMesh()
	convertToZUp(triangles, "z", unitsPerMetre)
	out := fmt.Sprintf("%-80s", "solid, yet binary") + pack(uint32(len(triangles)))
	for _, t := range triangles {
		out += pack([3]float32{}, t, uint16(0))
	}
	return out
}

func textSTL() string {
	out := bytes.NewBufferString("solid vertex room\n")
	for _, t := range roomMesh() {
		out.WriteString(" facet normal 0 0 0\n  outer loop\n")
		for _, v := range t {
			fmt.Fprintf(out, "\tVERTEX %e %+f %g\n", v[0], v[1], v[2])
		}
		out.WriteString("  endloop\n endfacet\n")
	}
	return out.String() + "endsolid\n"
}

// quads calls visit with the four corners of each face of the room.
func quads(visit func(corners [4]geom.Vertex)) {
	for pair := range slices.Chunk(roomMesh(), 2) {
		visit([4]geom.Vertex{pair[0][0], pair[0][1], pair[0][2], pair[1][2]})
	}
}

func objText(axes func([]float32) []float32) string {
	out, count := bytes.NewBufferString("# C:\\rooms\\\nmtllib absent.mtl\no room\nvn 0 1 0\n"), 0
	quads(func(corners [4]geom.Vertex) {
		for _, v := range corners {
			fmt.Fprintln(out, "v", strings.Trim(fmt.Sprint(axes(v[:])), "[]"), "0.5 0.5 0.5")
		}
		count += 4
		fmt.Fprintf(out, "f %d/1/1 %d//1 \\\n -2 -1 # a quad\n", count-3, count-2)
	})
	return out.String()
}

type object = map[string]any

// gltfBuilder gives each accessor a buffer view of its own, in one buffer.
type gltfBuilder struct {
	buffer                       string
	views, accessors, primitives []object
	nodes                        []object
}

func (b *gltfBuilder) view(data string) int {
	b.views = append(b.views, object{"buffer": 0, "byteOffset": len(b.buffer), "byteLength": len(data)})
	b.buffer += data + strings.Repeat("\x00", -len(data)&3)
	return len(b.views) - 1
}

func (b *gltfBuilder) accessor(kind string, componentType, count int, data any) int {
	b.accessors = append(b.accessors, object{"bufferView": b.view(pack(data)), "type": kind, "componentType": componentType, "count": count})
	return len(b.accessors) - 1
}

func (b *gltfBuilder) positions(values []float32) object {
	return object{"POSITION": b.accessor("VEC3", 5126, len(values)/3, values)}
}

func (b *gltfBuilder) json(uri string) string {
	if b.nodes == nil {
		b.nodes = []object{{"mesh": 0}}
	}
	text, err := json.Marshal(object{
		"asset": object{"version": "2.0"}, "scenes": []object{{"nodes": []int{0}}}, "nodes": b.nodes,
		"meshes": []object{{"primitives": b.primitives}}, "accessors": b.accessors, "bufferViews": b.views,
		"buffers": []object{{"uri": uri}}, "images": []object{{"uri": "absent.png"}}, "extensionsRequired": []string{"KHR_texture_basisu"},
	})
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (b *gltfBuilder) glb() string { return glb(b.json(""), b.buffer) }

func glb(text, buffer string) string {
	text += strings.Repeat(" ", -len(text)&3)
	return "glTF" + pack(uint32(2), uint32(28+len(text)+len(buffer)), uint32(len(text))) + "JSON" + text + pack(uint32(len(buffer))) + "BIN\x00" + buffer
}

// corners lists the room's triangles, Y up, after moving each corner.
func corners(move func(v []float32) []float32) (values []float32) {
	for _, t := range roomMesh() {
		for _, v := range t {
			values = append(values, move(yUp(v[:]))...)
		}
	}
	return values
}

func gltfForms() map[string]form {
	plain := corners(slices.Clone)
	count := len(plain) / 3
	eachQuad := func(mode int, componentType int, indices any) func(*gltfBuilder) {
		return func(b *gltfBuilder) {
			order := b.accessor("SCALAR", componentType, 4, indices)
			quads(func(c [4]geom.Vertex) {
				attributes := b.positions(slices.Concat(yUp(c[0][:]), yUp(c[1][:]), yUp(c[2][:]), yUp(c[3][:])))
				b.primitives = append(b.primitives, object{"attributes": attributes, "indices": order, "mode": mode})
			})
		}
	}
	builders := map[string]func(*gltfBuilder){
		"glb":                     func(b *gltfBuilder) { b.primitives = []object{{"attributes": b.positions(plain)}} },
		"strips of 8-bit indices": eachQuad(5, 5121, []uint8{0, 1, 3, 2}),
		"fans of 16-bit indices":  eachQuad(6, 5123, []uint16{0, 1, 2, 3}),
		"fans of 32-bit indices":  eachQuad(6, 5125, []uint32{1, 2, 3, 0}),
		"interleaved": func(b *gltfBuilder) {
			b.primitives = []object{{"attributes": b.positions(corners(func(v []float32) []float32 { return append([]float32{9}, v...) }))}}
			b.accessors[0]["count"], b.accessors[0]["byteOffset"], b.views[0]["byteStride"] = count, 4, 16
		},
		"sparse": func(b *gltfBuilder) {
			wrong := slices.Clone(plain)
			clear(wrong[120:126])
			b.primitives = []object{{"attributes": b.positions(wrong)}}
			b.accessors[0]["sparse"] = object{
				"count": 2, "values": object{"bufferView": b.view(pack(plain[120:126]))},
				"indices": object{"bufferView": b.view(pack([]uint16{40, 41})), "componentType": 5123},
			}
		},
		"quantized": func(b *gltfBuilder) {
			var steps []int8
			for _, v := range plain {
				steps = append(steps, int8(4*v))
			}
			b.primitives = []object{{"attributes": object{"POSITION": b.accessor("VEC3", 5120, count, steps)}}}
			b.accessors[0]["normalized"], b.nodes = true, []object{{"mesh": 0, "scale": []float64{31.75, 31.75, 31.75}}}
		},
		"mirrored under a matrix": func(b *gltfBuilder) {
			b.primitives = []object{{"attributes": b.positions(corners(func(v []float32) []float32 { return []float32{v[2], v[1], v[0] - 3} }))}}
			order := make([]uint16, count) // The mirror image faces outwards, as an exporter would have it.
			for i := range order {
				order[i] = uint16(i - i%3 + 2 - i%3)
			}
			b.primitives[0]["indices"] = b.accessor("SCALAR", 5123, count, order)
			b.nodes = []object{
				{"children": []int{1}, "matrix": []int{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 3, 0, 0, 1}},
				{"mesh": 0, "scale": []int{-1, 1, 1}},
			}
		},
		"GPU instances": func(b *gltfBuilder) {
			b.primitives = []object{{"attributes": b.positions(corners(func(v []float32) []float32 { return []float32{-v[2] / 2, v[1], v[0] - 1} }))}}
			b.nodes = []object{{"mesh": 0, "extensions": object{"EXT_mesh_gpu_instancing": object{"attributes": object{
				"TRANSLATION": b.accessor("VEC3", 5126, 1, []float32{1, 0, 0}),
				"ROTATION":    b.accessor("VEC4", 5126, 1, []float32{0, 1 / math.Sqrt2, 0, 1 / math.Sqrt2}),
				"SCALE":       b.accessor("VEC3", 5126, 1, []float32{2, 1, 1}),
			}}}}}
		},
		"meshopt": func(b *gltfBuilder) {
			b.primitives = []object{{"attributes": b.positions(plain)}}
			packed := b.views[b.view(meshoptAttributes(pack(plain), 12))]
			b.views[0]["byteOffset"], b.views[0]["buffer"] = 0, 1
			b.views[0]["extensions"] = object{"EXT_meshopt_compression": object{
				"buffer": 0, "byteOffset": packed["byteOffset"], "byteLength": packed["byteLength"], "byteStride": 12, "count": count, "mode": "ATTRIBUTES",
			}}
		},
	}
	forms := map[string]form{}
	for name, build := range builders {
		var b gltfBuilder
		build(&b)
		forms[name] = form{files: []file{{"room.glb", b.glb()}}}
	}
	var b gltfBuilder
	builders["glb"](&b)
	forms["buffer beside"] = form{files: []file{{"room.gltf", "\ufeff" + b.json("caf%C3%A9%20100%25.bin")}, {"café 100%.bin", b.buffer}}}
	forms["buffer embedded"] = form{files: []file{{"room.gltf", b.json("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(b.buffer)))}}}
	return forms
}

// meshoptAttributes writes a valid stream in which every delta takes a whole byte.
func meshoptAttributes(data string, stride int) string {
	out, previous := []byte{0xa0}, make([]byte, stride)
	for block := range slices.Chunk([]byte(data), 256*stride) {
		groups := (len(block)/stride + 15) / 16
		for k := range stride {
			deltas := make([]byte, 16*groups)
			for i := range len(block) / stride {
				delta := int8(block[i*stride+k] - previous[k])
				deltas[i], previous[k] = byte(delta<<1^delta>>7), block[i*stride+k]
			}
			out = slices.Concat(out, bytes.Repeat([]byte{0xff}, (groups+3)/4), deltas)
		}
	}
	return string(out) + strings.Repeat("\x00", 32)
}

func packedBits() (rows string) {
	for _, letters := range room {
		var bits uint16
		for i, letter := range letters {
			if letter == '#' {
				bits |= 0x8000 >> i
			}
		}
		rows += string(binary.BigEndian.AppendUint16(nil, bits))
	}
	return rows
}

// colladaText is in centimetres, with a second index for each corner, as a normal's is.
func colladaText(up string, axes func([]float32) []float32) string {
	var positions, sizes, indices string
	count := 0
	quads(func(corners [4]geom.Vertex) {
		sizes += "4 "
		for _, corner := range corners {
			v := axes(corner[:])
			positions, indices = positions+fmt.Sprintln(100*v[0]-7, 100*v[1], 100*v[2]), indices+fmt.Sprintln(0, count)
			count++
		}
	})
	return fmt.Sprintf(`<COLLADA><asset><unit meter="0.01"/><up_axis>%s</up_axis></asset><library_geometries><geometry id="g"><mesh>
		<source id="s"><float_array>%s</float_array><technique_common><accessor count="%d" stride="3"/></technique_common></source>
		<vertices><input semantic="POSITION" source="#s"/></vertices>
		<polylist><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/><vcount>%s</vcount><p>%s</p></polylist></mesh></geometry></library_geometries>
		<library_nodes><node id="n"><instance_geometry url="#g"/></node></library_nodes>
		<library_visual_scenes><visual_scene><node><translate>7 0 0</translate><instance_node url="#n"/></node></visual_scene></library_visual_scenes></COLLADA>`,
		up, positions, count, sizes, indices)
}

func plyText(packed bool) string {
	var vertices, faces string
	format, count, row := "ascii", int32(0), fmt.Sprintln
	if packed {
		format, row = "binary_little_endian", pack
	}
	quads(func(corners [4]geom.Vertex) {
		for _, v := range corners {
			vertices += row(v[0], v[1], float64(v[2]), uint8(255))
		}
		faces, count = faces+row(uint8(4), count, count+1, count+2, count+3), count+4
	})
	return fmt.Sprintf("ply\nformat %s 1.0\ncomment a room\nelement vertex %d\nproperty float x\nproperty float y\nproperty double z\nproperty uchar red\n"+
		"element face %d\nproperty list uchar int vertex_indices\nend_header\n", format, count, count/4) + vertices + faces
}

func roomYAML(image string) string {
	return "image: " + image + "\nresolution: 0.5\norigin: [-2, -1.5, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
}

func roomImages() map[string]string {
	grey := image.NewGray(image.Rect(0, 0, len(room[0]), len(room)))
	plain, deep, colour := "P2 12 7 # size\r\n1000\r\n", "P5 12 7 65535\n", "P6 12 7 255\n"
	for i, letter := range strings.Join(room, "") {
		grey.Pix[i] = map[rune]uint8{'#': 0, '?': 205, '.': 254}[letter]
		plain += fmt.Sprintln(int(grey.Pix[i]) * 1000 / 255)
		colour += string([]byte{grey.Pix[i], grey.Pix[i], grey.Pix[i]})
		deep += string([]byte{grey.Pix[i], grey.Pix[i]})
	}
	encode := func(encoder func(io.Writer, image.Image) error, into draw.Image) string {
		var out bytes.Buffer
		draw.Draw(into, grey.Rect, grey, image.Point{}, draw.Src)
		if err := encoder(&out, into); err != nil {
			panic(err)
		}
		return out.String()
	}
	return map[string]string{
		"binary.pgm":  "P5\n# CREATOR: map_saver\n12 # wide\n7\n255\n" + string(grey.Pix),
		"plain.pgm":   plain,
		"colour.ppm":  colour,
		"16-bit.pgm":  deep,
		"grey.png":    encode(png.Encode, image.NewGray(grey.Rect)),
		"palette.png": encode(png.Encode, image.NewPaletted(grey.Rect, color.Palette{color.Gray{205}, color.White, color.Black})),
		"colour.png":  encode(png.Encode, image.NewNRGBA(grey.Rect)),
		"grey.bmp":    encode(bmp.Encode, image.NewGray(grey.Rect)),
		"grey.jpg":    encode(func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 100}) }, image.NewGray(grey.Rect)),
		"palette.gif": encode(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }, image.NewPaletted(grey.Rect, color.Palette{color.Gray{205}, color.White, color.Black})),
		"grey.tiff":   encode(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }, image.NewGray(grey.Rect)),
		"plain.pbm":   "P1 12 7\n" + strings.NewReplacer("#", "1", ".", "0", "?", "0").Replace(strings.Join(room, "\n")),
		"binary.pbm":  "P4 12 7\n" + packedBits(),
		"packed.bmp":  packedBMP(grey),
		"colour.bmp":  encode(bmp.Encode, image.NewRGBA(grey.Rect)),
	}
}

// packedBMP writes each row as runs around seven literal pixels.
func packedBMP(grey *image.Gray) string {
	var palette, runs []byte
	for i := range 256 {
		palette = append(palette, byte(i), byte(i), byte(i), 0)
	}
	for y := range grey.Rect.Dy() {
		row := grey.Pix[(grey.Rect.Dy()-1-y)*grey.Stride:]
		runs = slices.Concat(runs, []byte{1, row[0], 1, row[1], 0, 7}, row[2:9], []byte{0, 1, row[9], 1, row[10], 1, row[11], 0, 0})
	}
	header := pack([]uint32{uint32(1080 + len(runs)), 0, 1078, 40, 12, 7, 8<<16 | 1, 1, uint32(len(runs) + 2), 0, 0, 256, 0})
	return "BM" + header + string(palette) + string(runs) + "\x00\x01"
}
