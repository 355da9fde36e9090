package mapload

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/collada"
	"paddock/simcore/internal/format/gltf"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshfile"
	"paddock/simcore/internal/format/obj"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/format/ply"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

func section(content string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

// checkMap demands a one-line error, or a sound map that a recording can hold.
func checkMap(t *testing.T, m *scene.Map, err error) {
	if err != nil {
		if strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("not one plain line: %q", err)
		}
		return
	}
	if !(m.Min.X <= m.Max.X && m.Floor <= scene.MaxCoordinate) {
		t.Errorf("bounds %v to %v, floor %v", m.Min, m.Max, m.Floor)
	}
	if len(m.Triangles) > 5000 {
		return
	}
	var back scene.Map
	stored, err := m.MarshalBinary()
	err = cmp.Or(err, back.UnmarshalBinary(stored))
	if err != nil || !slices.Equal(back.Triangles, m.Triangles) || back.Floor != m.Floor {
		t.Errorf("the map does not survive being stored: %v", err)
	}
	look, err := m.MarshalLook(true)
	if err = cmp.Or(err, back.UnmarshalLook(look)); err != nil {
		t.Errorf("its look does not survive being stored: %v", err)
	}
	raycast.NewSlice(m.Triangles, m.Floor+0.2)
}

func fuzzReader(f *testing.F, read func(*io.SectionReader) (*scene.Map, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		m, err := read(section(content))
		checkMap(t, m, err)
	})
}

func mesh(decode func(*io.SectionReader) (*mapfile.Mesh, error)) func(*io.SectionReader) (*scene.Map, error) {
	return func(file *io.SectionReader) (*scene.Map, error) {
		decoded, err := decode(file)
		if err != nil {
			return nil, err
		}
		m, err := floorplan.NewMap("fuzz", decoded.Triangles)
		if err == nil {
			m.Coats = decoded.NamedCoats()
		}
		return m, err
	}
}

func FuzzGLTF(f *testing.F) {
	// The buffer lies beside the JSON, so that the fuzzer can change the JSON's length.
	var b gltfBuilder
	b.primitives = []object{{"attributes": b.positions([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}), "indices": b.accessor("SCALAR", 5121, 3, []uint8{0, 1, 2}), "mode": 5}}
	seeds := []string{b.glb(), b.json("a"), b.json("data:;base64," + strings.Repeat("A", 56))}
	b.accessors[0]["sparse"] = object{"count": 1, "values": object{"bufferView": 0}, "indices": object{"bufferView": 1, "componentType": 5121}}
	b.nodes = []object{{"children": []int{1}, "rotation": []int{0, 1, 0, 1}}, {"mesh": 0, "extensions": object{"EXT_mesh_gpu_instancing": object{"attributes": object{"SCALE": 0}}}}}
	seeds = append(seeds, `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "buffers": [{"byteLength": 36, "uri": "a"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}}}],
"textures": [{"source": 0}], "images": [{"bufferView": 0}, {"uri": "data:;base64,AA"}]}`)
	packed := b.views[b.view(meshoptAttributes(b.buffer[:36], 12))]
	packed["byteStride"], packed["count"], packed["mode"] = 12, 3, "ATTRIBUTES"
	b.views[0]["extensions"] = object{"EXT_meshopt_compression": packed}
	fuzzReader(f, mesh(func(file *io.SectionReader) (*mapfile.Mesh, error) {
		return gltf.Decode(file, func(name string) (*mapfile.File, error) {
			if name != "a" {
				return nil, fs.ErrNotExist
			}
			return &mapfile.File{SectionReader: section(b.buffer), Closer: io.NopCloser(nil)}, nil
		}, new(mapfile.Textures))
	}), append(seeds, b.json("a"))...)
}

// FuzzGLB changes the numbers and words in the JSON of every form of the room, and mends the lengths.
func FuzzGLB(f *testing.F) {
	var texts []string
	forms := gltfForms()
	for _, name := range []string{"interleaved", "sparse", "quantized", "mirrored under a matrix", "GPU instances", "meshopt"} {
		file := forms[name].files[0].content
		end := 20 + binary.LittleEndian.Uint32([]byte(file[12:]))
		f.Add(uint8(len(texts)), []byte{}, file[end+8:])
		f.Add(uint8(len(texts)), []byte{0, 9, 3, 0, 30, 1}, file[end+8:])
		texts = append(texts, file[20:end])
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte, buffer string) {
		m, err := mesh(func(file *io.SectionReader) (*mapfile.Mesh, error) {
			return gltf.Decode(file, func(string) (*mapfile.File, error) { return nil, fs.ErrNotExist }, new(mapfile.Textures))
		})(section(glb(testenv.Mutate(texts[int(which)%len(texts)], edits), buffer)))
		checkMap(t, m, err)
	})
}

func FuzzSTL(f *testing.F) {
	fuzzReader(f, mesh(func(file *io.SectionReader) (*mapfile.Mesh, error) {
		return meshfile.Decode(".stl", file, nil, new(mapfile.Textures))
	}), textSTL()[:400]+"\nendsolid",
		"SOLID a\rVERTEX 0 0 0 vertex 1e1 0 0\r\nvertex 0 \\\n1 0 ENDLOOP\nendsolid",
		string(make([]byte, 80))+pack(uint32(1), [12]float32{4: 1, 8: 1}, uint16(0)))
}

// besideItself gives a reader the same bytes for every file that it asks for, so those are fuzzed as materials and textures too.
func besideItself(decode func(*io.SectionReader, mapfile.Opener, *mapfile.Textures) (*mapfile.Mesh, error)) func(*io.SectionReader) (*mapfile.Mesh, error) {
	return func(file *io.SectionReader) (*mapfile.Mesh, error) {
		return decode(file, func(string) (*mapfile.File, error) {
			return &mapfile.File{SectionReader: io.NewSectionReader(file, 0, file.Size()), Closer: io.NopCloser(nil)}, nil
		}, &mapfile.Textures{KeepUVs: true})
	}
}

func FuzzOBJ(f *testing.F) {
	fuzzReader(f, mesh(besideItself(obj.Decode)), objText(yUp)[:300], "v 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4 5 1\n",
		"\xff\xfev\x00 \x000\x00 \x000\x00 \x000\x00\n\x00f\x00 \x001\x00 \x001\x00 \x00-\x001\x00", "v 0 0 0 # a\rv 1 0 \\\r\n0\nv 1 1 1\nf -1/1 -2//1 1/2/3",
		"mtllib a\nnewmtl m\nKd 1 0.5 0\nmap_Kd -s 2 2 1 a.png\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 1\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/-1\n")
}

func FuzzCOLLADA(f *testing.F) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "tests/gazebo/testdata/yard/media/pair.DAE"))
	if err != nil {
		f.Fatal(err)
	}
	fuzzReader(f, mesh(besideItself(collada.Decode)), string(text), strings.ReplaceAll(string(text), "polylist", "tristrips"),
		`<COLLADA><library_images><image id="i"><init_from>a</init_from></image></library_images><library_effects><effect id="e"><profile_COMMON>
<newparam sid="s"><sampler2D><source>i</source></sampler2D></newparam><technique><phong><diffuse><texture texture="s"/></diffuse></phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array count="12">0 0 0 1 0 0 1 1 0 0 1 1</float_array><technique_common><accessor count="4" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><polylist material="m"><input semantic="VERTEX" source="#v"/><input semantic="TEXCOORD" source="#p" offset="1"/>
<vcount>4 2 3</vcount><p>0 0 1 1 2 2 3 3 0 0 1 1 0 0 1 -1 1 9</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>`)
}

func FuzzPLY(f *testing.F) {
	const head = "ply\nformat %s 1.0\nelement vertex 3\nproperty char x\nproperty char y\nproperty char z\nelement %s 1\nproperty list uchar char vertex_index\nend_header\n"
	fuzzReader(f, mesh(ply.Decode), fmt.Sprintf(head, "ascii", "face")+"0 0 0 1 0 0 0 1 0 3 0 1 2", fmt.Sprintf(head, "binary_big_endian", "tristrips")+"\x00\x00\x00\x01\x00\x00\x00\x01\x00\x03\x00\x01\x02")
}

func readGrid(description string, image *io.SectionReader) (*scene.Map, error) {
	d, err := occupancy.ParseDescription("m.yaml", []byte(description))
	if err != nil {
		return nil, err
	}
	g, err := d.Grid(image)
	if err != nil {
		return nil, err
	}
	return scene.FromGrid("fuzz", g, 0, scene.GridWalls)
}

func FuzzImage(f *testing.F) {
	seeds := []string{"P3 1 1 9 1 2 3", "P6 1 1 255 abc"}
	for _, content := range roomImages() {
		seeds = append(seeds, content)
	}
	fuzzReader(f, func(image *io.SectionReader) (*scene.Map, error) { return readGrid(roomYAML("i"), image) }, seeds...)
}

func FuzzDescription(f *testing.F) {
	fuzzReader(f, func(file *io.SectionReader) (*scene.Map, error) {
		return readGrid(string(mapfile.Head(file, 1<<20)), section("P2 2 1 255 0 128"))
	}, roomYAML("i"), roomYAML("i")+"mode: scale")
}

// FuzzStored changes what is inside the DEFLATE stream.
func FuzzStored(f *testing.F) {
	_, data := storedRoom(f)
	content, err := io.ReadAll(flate.NewReader(bytes.NewReader(data[len("PMAP")+1:])))
	if err != nil {
		f.Fatal(err)
	}
	fuzzReader(f, func(file *io.SectionReader) (*scene.Map, error) {
		m, content := new(scene.Map), string(mapfile.Head(file, math.MaxUint16))
		lastBlock := "\x01" + pack(uint16(len(content)), ^uint16(len(content))) + content
		return m, m.UnmarshalBinary([]byte("PMAP" + "\x01" + lastBlock))
	}, string(content), pack(uint16(0), [3]uint32{1, 2, 1}, [4]float64{1: 1}, [2]int8{scene.Occupied}, [9]float32{3: 1, 7: 1}))
}
