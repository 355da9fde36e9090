//go:build linux

package limits_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// These are the most memory that refusing a file may take, in MB.
const (
	// little is for a size that the file declares, which is checked before anything is allocated.
	little = 150
	much   = 1000
)

type refusal struct {
	name string
	// want is a pattern for the error.
	want      string
	megabytes float64
	// file writes the input. Its name says which command reads it.
	file func(f folder) string
}

var commands = map[string][]string{"m": {"map", "info"}, "w": {"world", "check"}, "s": {"test"}, "r": {"replay", "--verify"}}

const (
	worldHead    = "version: 1\n"
	scenarioHead = "version: 1\nduration: 1\nrobots: {a: {command: 'false'}}\n"
	noAccessor   = `"count":0`
)

var refusals = []refusal{
	{"triangles by nodes", "limit of 10000000 triangles", little, func(f folder) string { return f.gltf(1, `"count":3000`, 2, nodeTree(5, 10)) }},
	{"triangles by count", "limit of 10000000 triangles", little, func(f folder) string { return f.gltf(1, `"count":1e12`, 2, nodeTree(0, 0)) }},
	{"triangles by GPU instances", "limit of 10000000 triangles", little, func(f folder) string {
		return f.gltf(1, `"count":30000`, 2, `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":2}}}}`)
	}},
	{"triangles in STL", "limit of 10000000 triangles", little, func(f folder) string {
		return f.stretch(f.text("m.stl", strings.Repeat(" ", 80), pack(uint32(10_000_001))), 84+50*10_000_001)
	}},
	{"placed nodes", "limit of 2000000 placed nodes", little, func(f folder) string { return f.gltf(1, noAccessor, 0, nodeTree(60, 2)) }},
	{"node depth", "limit of 1000 levels of node depth", little, func(f folder) string { return f.gltf(1, noAccessor, 0, nodeTree(1000, 1)) }},
	{"nodes", "limit of 500000 nodes", little, func(f folder) string { return f.gltf(1, noAccessor, 0, strings.Repeat("{},", 500_000)+"{}") }},
	{"JSON depth", "limit of 256 levels", little, func(f folder) string { return f.text("m.gltf", `{"a":`, strings.Repeat("[", 1e6)) }},
	{"JSON size", "limit of 209715200 bytes", little, func(f folder) string { return f.stretch(f.text("m.gltf", `{"asset":`), 3<<30) }},
	{"sparse accessor", "limit of 419430400 bytes of geometry", little, func(f folder) string {
		return f.text("m.gltf", gltfHead(1), `,{"type":"VEC3","componentType":5126,"count":1e9,"sparse":{"count":1,"indices":{"componentType":5121}}},
			{"type":"SCALAR","componentType":5121,"count":3}],"meshes":[{"primitives":[{"attributes":{"POSITION":2},"indices":3}]}],"nodes":[{"mesh":0}]}`)
	}},
	{"text size", "limit of 1073741824 bytes", little, func(f folder) string { return f.stretch(f.text("m.obj", "v 0 0 0\n"), 3<<30) }},
	{"floor upon floor", "limit is 400 million", little, func(f folder) string { return f.gltf(50, noAccessor, 0, nodeTree(5, 10)) }},
	{"far from the origin", "limit is 100000 m", little, func(f folder) string { return f.gltf(2e5, noAccessor, 0, nodeTree(0, 0)) }},
	{"pixels in PNG", "limit of 64000000 pixels", little, func(f folder) string { return f.png(100_000, greyPNG, nil) }},
	{"pixels in 16-bit PNG", "limit of 16000000 pixels", little, func(f folder) string { return f.png(8000, deepPNG, nil) }},
	{"pixels in PGM", "limit of 64000000 pixels", little, func(f folder) string { return f.description(f.text("i", "P5 8001 8000 255 ")) }},
	{"walls of a checkerboard", "limit of 10000000 triangles in the walls", little, func(f folder) string {
		return f.png(1500, greyPNG, checkerboard(1500, 0, "\xff", "\x00"))
	}},

	{"entity expansion", "declares an entity", little, func(f folder) string {
		return f.text("m.sdf", `<!DOCTYPE sdf [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]><sdf>&b;</sdf>`)
	}},
	{"an include of itself", "is a cycle", little, func(f folder) string {
		return f.text("m.sdf", `<sdf><model name="m"><include><uri>m.sdf</uri></include></model></sdf>`)
	}},
	{"a billion-fold population", "limit of 500000 models", little, func(f folder) string {
		return f.text("m.world", `<sdf><world name="w"><population><model name="m"/><model_count>1000000000</model_count><box/></population></world></sdf>`)
	}},
	{"triangles by a population", "limit of 10000000 triangles", much, func(f folder) string {
		return f.text("m.world", `<sdf><world name="w"><population><model_count>150000</model_count><box/>
			<model name="m"><link name="l"><visual name="v"><geometry><cylinder/></geometry></visual></link></model></population></world></sdf>`)
	}},
	{"models in SDF", "limit of 500000 models", much, func(f folder) string {
		return f.text("m.sdf", `<sdf><world name="w">`, strings.Repeat("<model/>", 1_400_000), "</world></sdf>")
	}},
	{"elements in COLLADA", "1500000 elements", much, func(f folder) string { return f.text("m.dae", "<COLLADA>", strings.Repeat("<a/>", 5_000_000)) }},
	{"SDF size", "limit is 33554432", little, func(f folder) string { return f.stretch(f.text("m.sdf", "<sdf>"), 3<<30) }},
	{"cut-off SDF", "cut off", little, func(f folder) string { return f.text("m.sdf", `<sdf><world name="w"><model na`) }},

	{"empty map", "is empty", little, func(f folder) string { return f.text("m.glb") }},
	{"blank map", "is empty", little, func(f folder) string { return f.text("m.stl", "\ufeff\r\n") }},
	{"map of zeros", "all zero", little, func(f folder) string { return f.stretch(f.text("m.stl"), 1<<20) }},
	{"map of one point", "at one point", little, func(f folder) string { return f.gltf(1, `"count":30`, 2, nodeTree(0, 0)) }},
	{"cut-off map", "is cut off", little, func(f folder) string { return f.text("m.glb", "glTF", pack(uint32(2), uint32(1<<31))) }},
	{"cut-off image", `image "i": the file is cut off`, little, func(f folder) string {
		return f.description(f.stretch(f.text("i", "P6 8000 8000 255 "), 1<<20))
	}},
	{"cyclic map", "form a cycle", little, func(f folder) string { return f.gltf(1, noAccessor, 0, `{"children":[1]},{"children":[0]}`) }},
	{"cycle beside a root", "form a cycle", little, func(f folder) string {
		return f.text("m.gltf", gltfHead(1), `],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0},{"mesh":0,"children":[1]}]}`)
	}},
	{"NaN", "not a finite number", little, func(f folder) string { return f.gltf(float32(math.NaN()), noAccessor, 0, nodeTree(0, 0)) }},
	{"LFS map", "Git LFS pointer", little, func(f folder) string { return f.text("m.glb", lfsPointer) }},
	{"LFS buffer", `buffer "a.bin": this is a Git LFS pointer`, little, func(f folder) string { return f.gltfWithBuffer(f.text("a.bin", lfsPointer)) }},
	{"LFS image", `image "i.png": this is a Git LFS pointer`, little, func(f folder) string { return f.description(f.text("i.png", lfsPointer)) }},

	{"YAML size", "limit of 2097152 bytes", little, func(f folder) string { return f.stretch(f.text("w.yaml", worldHead), 3<<30) }},
	{"YAML aliases", "limit of 1000000 values", little, func(f folder) string {
		return f.write("w.yaml", func(w io.Writer) {
			fmt.Fprintln(w, "a0: &a0 [1]")
			for i := range 25 {
				fmt.Fprintf(w, "a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
			}
		})
	}},
	{"YAML aliases of long text", "limit of 16777216 bytes", little, func(f folder) string {
		return f.text("w.yaml", "a: &a ", strings.Repeat("x", 1<<20), "\nb: [", strings.Repeat("*a,", 100_000), "]")
	}},
	{"YAML cycle", "form a cycle", little, func(f folder) string { return f.text("w.yaml", worldHead, "models: &m {a: *m}") }},
	{"YAML depth", "limit of 32 levels", little, func(f folder) string { return f.text("w.yaml", strings.Repeat("[", 9000), strings.Repeat("]", 9000)) }},
	{"beams", "beams: it is 1000000000, but must be from 1 to 32000", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "models: {a: {lidars: [{beams: 1e9}]}}")
	}},
	{"rays", "limit is 524288", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "models: {a: {lidars: [{preset: vlp16, beams: 32768, rings: 256}]}}")
	}},
	{"models", "limit of 256 robot models", little, func(f folder) string { return f.text("w.yaml", worldHead, "models:\n", numbered(1000, " m#: {}\n")) }},
	{"entries", "limit is 10000", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "obstacles:\n", numbered(30_000, " o#: {x: 0, y: 0}\n"))
	}},
	{"things", "limit of 10000 boxes", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "obstacles:\n", numbered(10_000, " o#: {x: 0, y: 0}\n"), "people: {p: {route: [[5, 0]]}}")
	}},
	{"heights", "limit of 64 different heights", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "people:\n", numbered(5000, " p#: {route: [[#, 50]], height: 1.#1}\n"))
	}},
	{"routes", "limit of 2000 km", little, func(f folder) string {
		return f.text("w.yaml", worldHead, "people: {p: {radius: 0.01, route: [", strings.Repeat("[-9e4, 50], [9e4, 50], ", 1000), "]}}")
	}},
	{"later world", "version 2.*newer simcore", little, func(f folder) string { return f.text("w.yaml", "weather: rain\nversion: 2") }},
	{"later scenario", "version 2.*newer simcore", little, func(f folder) string { return f.text("s.yaml", "weather: rain\nversion: 2") }},
	{"events", "limit is 10000", little, func(f folder) string {
		return f.text("s.yaml", scenarioHead, "events: [&e {at: 0, slip: 0}", strings.Repeat(",*e", 10_000), "]")
	}},
	{"goals", "limit of 10000 goals", little, func(f folder) string {
		return f.text("s.yaml", "version: 1\nduration: 1\nrobots: {a: {goals: [&g {x: 0, y: 0}", strings.Repeat(",*g", 10_000), "]}}")
	}},

	{"empty recording", "is empty", little, func(f folder) string { return f.text("r.mcap") }},
	{"cut-off recording", "was cut off", little, func(f folder) string { return f.text("r.mcap", f.fleet("{}", "{}")[:100]) }},
	{"LFS recording", "Git LFS pointer", little, func(f folder) string { return f.text("r.mcap", lfsPointer) }},
	{"later recording", `format "2".*release "9.9"`, little, func(f folder) string { return f.text("r.mcap", recordingHead("2", "")) }},
	{"record size", "limit is 134217728", little, func(f folder) string {
		return f.stretch(f.text("r.mcap", recordingHead("1", ""), pack(byte(opChunk), uint64(2<<30))), 3<<30)
	}},
	{"attachment size", "limit is 536870912", little, func(f folder) string {
		return f.stretch(f.text("r.mcap", recordingHead("1", ""), pack(byte(opAttachment), uint64(1<<30))), 3<<30)
	}},
	{"zstd bomb", "1000 times its own size", little, func(f folder) string {
		return f.text("r.mcap", recordingHead("1", ""), f.chunk(64<<20, 0, strings.Repeat("\x00", 1<<20), 64))
	}},
	{"zstd bomb that lies", "cannot be unpacked", little, func(f folder) string {
		return f.text("r.mcap", recordingHead("1", ""), f.chunk(1000, 0, strings.Repeat("\x00", 1<<20), 256))
	}},
	{"stored triangles", "limits are 10000000", little, func(f folder) string {
		return f.text("r.mcap", strings.Replace(f.fleet("{}", "{}"), recordingHead("1", f.storedMap(1)), recordingHead("1", f.storedMap(math.MaxUint32)), 1))
	}},
	{"list items", "limit is 200000", little, func(f folder) string {
		return f.text("r.mcap", f.fleet("{}", `{"robots":[`+strings.Repeat("{},", 600_000)+"{}]}"))
	}},
	{"recorded beams", "beams is 1000000000", little, func(f folder) string {
		return f.text("r.mcap", f.fleet(`{"models":[{"body":{"radius":1,"height":1},"imu":{"frame":"i"},"drive":{"kind":"omni","max_speed":1,"max_turn_rate":1,
			"max_acceleration":1,"max_turn_acceleration":1,"command_timeout":1,"wheel_radius":1,"track":1},
			"lidars":[{"name":"a","frame":"a","mount":{"z":1},"rate":1,"beams":1000000000}]}]}`, "{}"))
	}},
}

// costlyRefusals come only after much has been read, so they are left to the benchmark.
var costlyRefusals = []refusal{
	{"triangles in OBJ", "limit of 10000000 triangles", much, func(f folder) string {
		const face = "f 1234567/1234567/1234567 1234568/1234568/1234568 1234569/1234569/1234569\n"
		return f.repeated("m.obj", "", "v 12.345678 1.234567 -12.345678\nvn 0 1 0\nvt 0.123456 0.654321\n"+face+face, 5_001_000)
	}},
	{"triangles in text STL", "limit of 10000000 triangles", much, func(f folder) string {
		return f.repeated("m.stl", "solid\n", "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n", 10_001_000)
	}},
	{"triangles after 190 MB of JSON", "limit of 10000000 triangles", much, func(f folder) string {
		return f.write("m.gltf", func(w io.Writer) {
			fmt.Fprint(w, `{"buffers":[{"uri":"data:;base64,`)
			for range 190 {
				fmt.Fprint(w, strings.Repeat("AAAA", 250_000))
			}
			fmt.Fprint(w, `"}],"asset":{"version":"2.0"},"accessors":[{"count":1e9}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0}]}`)
		})
	}},
	{"concave face", "too many corners", much, func(f folder) string {
		return f.write("m.obj", func(w io.Writer) {
			for i := range 100_000 {
				sin, cos := math.Sincos(float64(i) * 2 * math.Pi / 100_000)
				fmt.Fprintln(w, "v", sin*float64(50+i%2), 0, cos*float64(50+i%2))
			}
			fmt.Fprintln(w, "f", numbered(100_000, "# ")[2:])
		})
	}},
	{"ten million floors", "limit is 400 million", much, func(f folder) string {
		return f.binarySTL(nil, 10_000_000, func(int) triangle { return yard[0] })
	}},
	{"walls of the largest image", "limit of 10000000 triangles in the walls", much, func(f folder) string {
		return f.png(8000, colourPNG, checkerboard(8000, 7700, "\xff\xff\xff\xff", "\x00\x00\x00\xff"))
	}},
	{"YAML values", "limit of 1000000 values", much, func(f folder) string { return f.text("w.yaml", "a: [", strings.Repeat("1,", 1_048_000), "]") }},
	{"YAML keys", "unknown key", much, func(f folder) string { return f.text("w.yaml", worldHead, numbered(180_000, "k#: 1\n")) }},
	{"recorded robots", "limits are 50000", much, func(f folder) string {
		return f.text("r.mcap", f.fleet("{}", `{"robots":[`+strings.Repeat("{},", 199_000)+"{}]}"))
	}},
	{"recorded lidars", "its world cannot be built", much, func(f folder) string {
		return f.text("r.mcap", f.fleet(`{"models":[{"lidars":[`+strings.Repeat("{},", 599_000)+"{}]}]}", "{}"))
	}},
	{"endless step", "step is past the limit", much, func(f folder) string {
		marks := strings.Repeat(message(markChannel, 0, strings.Repeat("x", 1000)), 1000)
		return f.text("r.mcap", recordingHead("1", ""), strings.Repeat(f.chunk(125*len(marks), 150_000, marks, 125), 10))
	}},
}

func (f folder) gltfWithBuffer(uri string) string {
	return f.text("m.gltf", regexp.MustCompile(`data:[^"]*`).ReplaceAllLiteralString(gltfHead(1), uri),
		`],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0}]}`)
}

// check runs the command on the file, and requires the last line of its output to name the file and
// the cause.
func (r refusal) check(f folder, file string) outcome {
	f.Helper()
	result := f.simcore(append(commands[strings.TrimSuffix(file, filepath.Ext(file))], file)...)
	lines := strings.Split(strings.TrimSpace(result.logs), "\n")
	last := lines[len(lines)-1]
	if result.status != 1 || len(lines) > 2 || len(last) > 500 || !strings.Contains(last, file) || !regexp.MustCompile(r.want).MatchString(last) {
		f.Errorf("status %d, and not one line with %q:\n%.2000s", result.status, r.want, result.logs)
	}
	// The figure is never below this process's own peak, which the race detector raises.
	if result.megabytes > max(r.megabytes, 1.1*testenv.PeakMegabytes(f, os.Getpid())) {
		f.Errorf("it took %.0f MB, and %.0f should do", result.megabytes, r.megabytes)
	}
	return result
}

func TestRefusals(t *testing.T) {
	for _, r := range refusals {
		t.Run(r.name, func(t *testing.T) {
			f := newFolder(t)
			r.check(f, r.file(f))
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, r := range append(refusals, costlyRefusals...) {
		b.Run(r.name, func(b *testing.B) {
			f := newFolder(b)
			file := r.file(f)
			var result outcome
			for b.Loop() {
				result = r.check(f, file)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(result.wall.Seconds(), "s")
			b.ReportMetric(result.megabytes, "MB")
		})
	}
}
