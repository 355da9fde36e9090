package sensors_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

var quarters = [4]color.RGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}}

func pictureOf(t *testing.T, side int, colourAt func(x, y int) color.RGBA) string {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetRGBA(i%side, i/side, colourAt(i%side, i/side))
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, picture))
	return file.String()
}

// Each of these has a floor, and a poster of 2 by 2 m at x = 2 that faces the origin.
const (
	posterOBJ = "mtllib poster.mtl\nv -5 -5 0\nv 5 -5 0\nv 5 5 0\nv -5 5 0\nf 1 2 3 4\n" +
		"v 2 1 0\nv 2 -1 0\nv 2 -1 2\nv 2 1 2\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl poster\nf 5/1 6/2 7/3 8/4\n"
	posterMTL = "newmtl poster\nKd 1 1 1\nmap_Kd images\\four colours.png\n"
	posterDAE = `<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset>
<library_images><image id="i"><init_from>images/four%20colours.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><newparam sid="surface"><surface type="2D"><init_from>i</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique sid="t"><lambert><diffuse><texture texture="sampler" texcoord="UV"/></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="pa" count="24">-5 -5 0 5 -5 0 5 5 0 -5 5 0 2 1 0 2 -1 0 2 -1 2 2 1 2</float_array>
<technique_common><accessor source="#pa" count="8" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<source id="t"><float_array id="ta" count="8">0 0 1 0 1 1 0 1</float_array>
<technique_common><accessor source="#ta" count="4" stride="2"><param name="S"/><param name="T"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
<polylist count="1" material="paper"><input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#t" offset="1"/><vcount>4</vcount><p>4 0 5 1 6 2 7 3</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="paper" target="#m"/></technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`
	posterSDF = `<sdf version="1.9"><world name="w"><include><uri>model://ground_plane</uri></include><model name="poster"><static>true</static><link name="l">
<collision name="c"><pose>2.05 0 1 0 0 0</pose><geometry><box><size>0.1 2 2</size></box></geometry></collision><visual name="v">%s</visual></link></model></world></sdf>`
	boxVisual  = `<pose>2.05 0 1 0 0 0</pose><geometry><box><size>0.1 2 2</size></box></geometry>`
	albedo     = `<material><diffuse>1 1 1 1</diffuse><pbr><metal><albedo_map>images/four colours.png</albedo_map></metal></pbr></material>`
	ogre       = `<material><script><uri>scripts</uri><uri>images</uri><name>Poster/Four</name></script></material>`
	ogreScript = "material Poster/Four\n{ technique { pass {\n texture_unit {\n texture four.png\n } } } }\n"
)

func posterGLTF(picture string) string {
	var buffer bytes.Buffer
	for _, part := range []any{
		[]float32{-5, -5, 0, 5, -5, 0, 5, 5, 0, -5, 5, 0, 2, 1, 0, 2, -1, 0, 2, -1, 2, 2, 1, 2}, make([]float32, 8), []float32{0, 1, 1, 1, 1, 0, 0, 0},
		[]uint16{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}, []byte(picture),
	} {
		_ = binary.Write(&buffer, binary.LittleEndian, part) // A buffer takes all.
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 2}, {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 3, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}], "images": [{"bufferView": 1, "mimeType": "image/png"}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"}, {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 8, "type": "VEC2"},
{"bufferView": 0, "byteOffset": 160, "componentType": 5123, "count": 6, "type": "SCALAR"}, {"bufferView": 0, "byteOffset": 172, "componentType": 5123, "count": 6, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 184}, {"buffer": 0, "byteOffset": 184, "byteLength": %d}],
"buffers": [{"byteLength": %d, "uri": "data:application/octet-stream;base64,%s"}]}`, len(picture), buffer.Len(), base64.StdEncoding.EncodeToString(buffer.Bytes()))
}

// posterCamera has just the poster in view.
const posterCamera = "\nmodels: {default: {sensors: [{kind: colour, name: c, width: 40, height: 40, field_of_view: 0.9, mount: {z: 1}}]}}\n"

func checkQuarters(t *testing.T, image []byte) {
	t.Helper()
	for i, want := range quarters {
		pixel := image[3*((10+i/2*20)*40+10+i%2*20):][:3]
		for channel, full := range []uint8{want.R, want.G, want.B} {
			if (pixel[channel] > 150) != (full > 0) || full == 0 && pixel[channel] > 5 {
				t.Errorf("quarter %d is %v, want a shade of %v", i, pixel, want)
				break
			}
		}
	}
}

func TestATextureIsUprightInEveryFormat(t *testing.T) {
	picture := pictureOf(t, 16, func(x, y int) color.RGBA { return quarters[x/8+y/8*2] })
	files := []string{
		"images/four colours.png", picture, "images/four.png", picture, "scripts/poster.material", ogreScript,
		"poster.obj", posterOBJ, "poster.mtl", posterMTL, "poster.dae", posterDAE, "poster.gltf", posterGLTF(picture),
		"box.sdf", fmt.Sprintf(posterSDF, boxVisual+albedo), "ogre.sdf", fmt.Sprintf(posterSDF, boxVisual+ogre),
		"mesh.sdf", fmt.Sprintf(posterSDF, `<geometry><mesh><uri>poster.dae</uri></mesh></geometry>`),
	}
	for _, keys := range []string{
		"map: {file: poster.obj, up: z}", "map: poster.dae", "map: {file: poster.gltf, up: z}", "map: box.sdf", "map: ogre.sdf", "map: mesh.sdf",
		"markers: {m: {image: images/four.png, width: 2, x: 2, y: 0, z: 1, theta: 180deg}}",
	} {
		t.Run(keys, func(t *testing.T) {
			world := writeFiles(t, append([]string{"world.yaml", "version: 1\n" + keys + posterCamera}, files...)...)
			checkQuarters(t, start(t, world, 0, 0, 0).image("c"))
			if name, isSDF := strings.CutSuffix(strings.TrimPrefix(keys, "map: "), ".sdf"); isSDF {
				packed := filepath.Join(t.TempDir(), "packed")
				if out, err := exec.Command(testenv.Binary(t, "simcore"), "map", "pack", "-o", packed, filepath.Join(filepath.Dir(world), name+".sdf")).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
				checkQuarters(t, start(t, world, 0, 0, 0, "--map", filepath.Join(packed, "world.sdf")).image("c"))
			}
		})
	}
}

func TestTexturesAreFoundAndLaidAsTheirMaterialsSay(t *testing.T) {
	mirrored := pictureOf(t, 16, func(x, y int) color.RGBA { return quarters[1-x/8+y/8*2] })
	// Only its middle has the quarters.
	framed := pictureOf(t, 16, func(x, y int) color.RGBA {
		if min(x, y) < 4 || max(x, y) >= 12 {
			return color.RGBA{A: 255}
		}
		return quarters[x/8+y/8*2]
	})
	files := []string{
		"two.obj", strings.Replace(posterOBJ, "poster.mtl", "other.mtl  sub\\own.mtl", 1), "other.mtl", "newmtl other\n",
		"sub/own.mtl", "newmtl poster\nmap_kd\t-s -1 1 1\t-clamp off mirrored.png\n", "sub/mirrored.png", mirrored,
		"poster.obj", posterOBJ, "poster.mtl", "newmtl poster\nmap_Kd -o 0.25 0.25 0 -s 0.5 0.5 1 images/framed.png\n", "images/framed.png", framed,
		"ogre.sdf", fmt.Sprintf(posterSDF, boxVisual+ogre),
		"scripts/poster.material", "material Poster/Four\n{ technique { pass {\n ambient 0.2 0.2 0.2\n texture_unit {\n texture framed.png\n scale 2 2\n } } } }\n",
	}
	for _, keys := range []string{"map: {file: two.obj, up: z}", "map: {file: poster.obj, up: z}", "map: ogre.sdf"} {
		t.Run(keys, func(t *testing.T) {
			checkQuarters(t, start(t, writeFiles(t, append([]string{"world.yaml", "version: 1\n" + keys + posterCamera}, files...)...), 0, 0, 0).image("c"))
		})
	}
}

func TestAMissingOrDamagedTextureIsAWarningAndAPlainColour(t *testing.T) {
	cut := pictureOf(t, 16, func(x, _ int) color.RGBA { return quarters[x%4] })[:50]
	for name, files := range map[string][]string{"missing": nil, "damaged": {"images/four colours.png", "no picture"}, "cut off": {"images/four colours.png", cut}} {
		r := start(t, writeFiles(t, append([]string{"world.yaml", "version: 1\nmap: {file: poster.obj, up: z}" + posterCamera, "poster.obj", posterOBJ, "poster.mtl", posterMTL}, files...)...), 0, 0, 0)
		if image := r.image("c"); !bytes.Equal(image, bytes.Repeat(image[:1], len(image))) || image[0] < 100 {
			t.Errorf("%s: the poster starts with %v", name, image[:6])
		}
		r.core.Await(`plain colour in place of .*four colours.png`)
	}
}

func TestAFineTextureIsFilteredToItsMean(t *testing.T) {
	checks := pictureOf(t, 512, func(x, y int) color.RGBA { return color.RGBA{uint8((x + y) % 2 * 255), 128, 0, 255} })
	image := start(t, inRoom(t, "markers: {m: {image: checks.png, width: 2, x: 2, y: 0, z: 1, theta: 180deg}}"+posterCamera, "checks.png", checks), 0, 0, 0).image("c")
	for i := 0; i < len(image); i += 3 {
		if off := int(image[i]) - int(image[i+1]); off < -2 || off > 2 {
			t.Fatalf("pixel %d is %v", i/3, image[i:i+3])
		}
	}
}

func TestMaterialsAreRefusedWhereAGridReplacesTheMesh(t *testing.T) {
	scenario := writeFiles(t, "s.yaml", "{version: 1, duration: 0.1, robots: {a: {idle: true}}, world: "+inRoom(t, "materials: {window: glass}")+"}")
	out, err := exec.Command(testenv.Binary(t, "simcore"), "test", "--port", "0", "--collision", "grid", scenario).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "no materials") {
		t.Errorf("%v: %s", err, out)
	}
}
