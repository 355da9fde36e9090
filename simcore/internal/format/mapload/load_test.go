package mapload

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// load saves the form in a new folder, and loads it.
func (f form) load(t testing.TB) (*scene.Map, error) {
	t.Helper()
	folder := t.TempDir()
	for _, file := range f.files {
		if err := os.WriteFile(filepath.Join(folder, file.name), []byte(file.content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(folder, f.files[0].name), f.options)
}

// rangeInRoom finds a beam's range from the room's letters alone.
func rangeInRoom(from geom.Vec2, angle float64) float64 {
	nearest := math.Inf(1)
	for row, letters := range room {
		for column, letter := range letters {
			x, y := float64(column)/2-2-from.X, 1.5-float64(row)/2-from.Y
			x0, x1, y0, y1 := x/math.Cos(angle), (x+0.5)/math.Cos(angle), y/math.Sin(angle), (y+0.5)/math.Sin(angle)
			if enter := max(min(x0, x1), min(y0, y1)); letter == '#' && enter > 0 && enter < min(max(x0, x1), max(y0, y1)) {
				nearest = min(nearest, enter)
			}
		}
	}
	return nearest
}

func TestOneRoomInEveryFormGivesOneScan(t *testing.T) {
	const step = 2 * math.Pi / 360
	beams, err := raycast.NewBeams(raycast.Pattern{Columns: 360, AngleMin: -math.Pi, AngleStep: step, Rings: 1})
	if err != nil {
		t.Fatal(err)
	}
	origin := raycast.Origin{At: geom.Vec3{X: 0.13, Y: -0.21}, Yaw: 0.3}
	for name, form := range roomForms() {
		m, err := form.load(t)
		if err != nil || m.Floor != 0 || slices.ContainsFunc(m.Warnings, func(w string) bool { return !strings.Contains(w, `plain colour in place of "absent.mtl"`) }) {
			t.Fatalf("%s: error %v, or a wrong floor, or warnings", name, err)
		}
		var scanner raycast.Scanner
		scanner.Begin(beams, origin, 12)
		scanner.Slice(raycast.NewSlice(m.Triangles, m.Floor+0.2))
		for i, got := range scanner.Ranges() {
			if want := rangeInRoom(origin.At.XY(), origin.Yaw-math.Pi+float64(i)*step); !(math.Abs(float64(got)-want) < 1e-4) {
				t.Fatalf("%s: beam %d is %v, want %v", name, i, got, want)
			}
		}
		// The top of the slab still faces up, which is how a crate's lid is told from a ceiling.
		if m.Grid == nil && normal(&m.Triangles[8]).Z <= 0 {
			t.Errorf("%s is inside out", name)
		}
	}
}

func TestCutOffFilesAreNamedSo(t *testing.T) {
	for name, form := range roomForms() {
		last := &form.files[len(form.files)-1]
		whole := last.content
		if strings.HasPrefix(name, "OBJ") {
			whole = whole[:strings.LastIndex(whole, "v ")+4] // OBJ has no end mark, so only a broken line shows.
		} else {
			whole = whole[:len(whole)*9/10]
		}
		for content, want := range map[string]string{
			whole: "cut off", "": "is empty", "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n": "Git LFS pointer",
		} {
			last.content = content
			if _, err := form.load(t); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), form.files[0].name) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}

// gltfText is a document with one mesh of zeros, and the given nodes.
func gltfText(vertices int, nodes string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[%s],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"accessors":[{"type":"VEC3","componentType":5126,"count":%d}]}`, nodes, vertices)
}

func nodeChain(length, fanOut int) (nodes string) {
	for i := range length {
		nodes += fmt.Sprintf(`{"children":[%s%d]},`, strings.Repeat(fmt.Sprint(i+1, ","), fanOut-1), i+1)
	}
	return nodes
}

func TestBadFilesAreRefused(t *testing.T) {
	yaml := func(old, replacement string) file {
		return file{"m.yaml", strings.Replace(roomYAML("i"), old, replacement, 1)}
	}
	for want, files := range map[string][]file{
		"node 0 contains itself":   {{"m.gltf", gltfText(3, `{"children":[1]},{"children":[0]}`)}},
		"1000 levels of node":      {{"m.gltf", gltfText(3, nodeChain(1001, 1)+"{}")}},
		"10000000 triangles, coun": {{"m.gltf", gltfText(3000, nodeChain(5, 10)+`{"mesh":0}`)}},
		"placed nodes":             {{"m.gltf", gltfText(3e6, `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}`)}},
		`"[1,null,0]", where 3`:    {{"m.gltf", gltfText(3, `{"mesh":0,"translation":[1, null, 0]}`)}},
		`"[2]", where 3 numbers`:   {{"m.gltf", gltfText(3, `{"mesh":0,"scale":[2]}`)}},
		"refers to mesh 7":         {{"m.gltf", gltfText(3, `{"mesh":7}`)}},
		`"-1" stands where`:        {{"m.gltf", gltfText(-1, `{"mesh":0}`)}},
		"not a finite number":      {{"m.gltf", gltfText(3, `{"mesh":0,"translation":[1e300,0,0]}`)}},
		"scale of 0.001":           {{"m.obj", "v 0 0 0\nv 200000 0 0\nv 0 0 1\nf 1 2 3\n"}},
		`glTF version "1.0"`:       {{"m.gltf", `{"asset":{"version":"1.0"},"nodes":{}}`}},
		"so it is not glTF":        {{"m.glb", "PK\x03\x04 an archive"}},
		"a web page":               {{"m.glb", "\n<!DOCTYPE html><html>"}},
		`file type ".fbx"`:         {{"m.fbx", "Kaydara"}},
		"no visual_scene":          {{"m.dae", "<COLLADA/>"}},
		"name the map_server":      {{"m.pgm", "P5 1 1 255 x"}},
		"no triangles":             {{"m.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"}},
		`line 1: "0,5" has a comm`: {{"m.obj", "v 0,5 0 0\n"}},
		`line 2: a face refers to`: {{"m.obj", "v 0 0 0\nf 1 2 3\n"}},
		"so it is not STL":         {{"m.stl", strings.Repeat("words ", 50)}},
		"64000000 pixels":          {yaml("", ""), {"i", "P5 9000 9000 255 x"}},
		"not a PGM, PBM, PNG":      {yaml("", ""), {"i", "RIFF....WEBP"}},
		`its image "i": file does`: {yaml("", "")},
		"m.yaml:2: resolution:":    {yaml("0.5", "-1")},
		`"0,5" is ambiguous`:       {yaml("0.5", "0,5")},
		"trinary, scale or raw":    {yaml("negate", "mode: binary\nnegate")},
		"free_thresh: 0.7 is not":  {yaml("0.196", "0.7")},
		`"negate" is missing`:      {yaml("negate: 0", "")},
		"--world":                  {{"m.yaml", "version: 1\nmap: a.glb\n"}},
	} {
		if _, err := (form{files: files}).load(t); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASparseAccessorIsUnpackedOnceForAllThatShareIt(t *testing.T) {
	var b gltfBuilder
	b.accessors = []object{{"type": "VEC3", "componentType": 5126, "count": 100_000, "sparse": object{
		"count": 1, "values": object{"bufferView": b.view(pack([]float32{1, 1, 1}))}, "indices": object{"bufferView": b.view("\x01"), "componentType": 5121},
	}}}
	b.primitives = slices.Repeat([]object{{"attributes": object{"POSITION": 0}, "indices": b.accessor("SCALAR", 5121, 3, []uint8{0, 1, 2})}}, 1000)
	if m, err := (form{files: []file{{"m.glb", b.glb()}}}).load(t); err != nil || len(m.Triangles) != 1000 {
		t.Errorf("got %v", err)
	}
}

func TestWordsAreCountedAcrossBlocks(t *testing.T) {
	if got, err := mapfile.CountWord(section(strings.Repeat("word WORD w", 100_000)), "word"); got != 200_000 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestNoURLIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	var b gltfBuilder
	b.primitives = []object{{"attributes": b.positions(make([]float32, 9))}}
	for _, f := range []file{
		{"m.gltf", b.json(server.URL + "/a.bin")}, {"m.gltf", b.json("//" + server.Listener.Addr().String() + "/a.bin")}, {"m.yaml", roomYAML(server.URL + "/a.pgm")},
	} {
		if _, err := (form{files: []file{f}}).load(t); err == nil || !strings.Contains(err.Error(), "never fetched") {
			t.Errorf("%s gave %v", f.name, err)
		}
	}
}

func TestDoubtsAreVoiced(t *testing.T) {
	for want, f := range map[string]form{
		"--map-scale 0.001": {files: []file{{"m.stl", binarySTL(1000)}}},
		"--map-up z":        {files: []file{{"m.obj", "v 0 0 0\nv 20 12 0\nv 20 12 3\nf 1 2 3\n"}}},
		"outside the map":   {[]file{{"m.stl", binarySTL(1)}}, Options{Floor: new(34.0)}},
		"yaw of 1.5":        {files: []file{{"m.yaml", strings.Replace(roomYAML("i"), ", 0]", ", 1.5]", 1)}, {"i", "P2 1 1 1 1"}}},
	} {
		if m, err := f.load(t); err != nil {
			t.Error(err)
		} else if !strings.Contains(strings.Join(m.Warnings, "\n"), want) {
			t.Errorf("got %q, want %q", m.Warnings, want)
		}
	}
}

func TestConcaveFacesKeepTheirShape(t *testing.T) {
	// A wall of 5 by 3 m with a doorway of 1 by 2 m, from every starting corner and both ways round.
	const corners = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 3 2 0\nv 3 0 0\nv 5 0 0\nv 5 3 0\nv 1 3 0\nv 0 3 0\nf"
	for start := range 18 {
		text := corners
		for i := range 9 {
			text += fmt.Sprint(" ", 1+(start+i*(1+start/9*7))%9)
		}
		m, err := form{files: []file{{"m.obj", text}}}.load(t)
		if err != nil {
			t.Fatal(err)
		}
		total := 0.0
		for i := range m.Triangles {
			total += normal(&m.Triangles[i]).Len() / 2
		}
		if total != 13 {
			t.Errorf("from corner %d the area is %v, want 13", start, total)
		}
	}
}

// normal points out of a triangle's front, and is twice as long as its area.
func normal(t *geom.Triangle) geom.Vec3 {
	return t[1].Vec3().Sub(t[0].Vec3()).Cross(t[2].Vec3().Sub(t[0].Vec3()))
}

// assimp writes what other tools do: its own way to nest nodes, order properties and pack numbers.
func TestTheRoomAsAssimpExportsIt(t *testing.T) {
	assimp, folder := testenv.Program(t, "assimp", "assimp-utils"), t.TempDir()
	source := filepath.Join(folder, "room.obj")
	// assimp reads no mixed kinds of corner, and its binary PLY misstates the type of colours.
	plainFaces := regexp.MustCompile(`f .*\n.*`).ReplaceAllString(strings.ReplaceAll(objText(yUp), " 0.5 0.5 0.5\n", "\n"), "f -4 -3 -2 -1")
	if err := os.WriteFile(source, []byte(plainFaces[strings.Index(plainFaces, "\nv ")+1:]), 0o600); err != nil {
		t.Fatal(err)
	}
	for format, name := range map[string]string{"collada": "a.dae", "ply": "a.ply", "plyb": "b.ply"} {
		if output, err := exec.Command(assimp, "export", source, filepath.Join(folder, name), "-f"+format).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		m, err := Load(filepath.Join(folder, name), Options{})
		if err != nil || len(m.Triangles) != len(roomMesh()) || m.Min != (geom.Vec3{X: -2, Y: -1.5, Z: -0.25}) || m.Max != (geom.Vec3{X: 4, Y: 2, Z: 2}) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestAnImageBesideItsYAMLIsPointedOut(t *testing.T) {
	_, err := form{files: []file{{"m.yaml", roomYAML("/home/them/maps/m.pgm")}, {"m.pgm", roomImages()["binary.pgm"]}}}.load(t)
	if err == nil || !strings.Contains(err.Error(), `"m.pgm" lies beside the YAML file`) {
		t.Errorf("got %v", err)
	}
}
