//go:build linux

package limits_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// firstScan loads a map, prepares it for contact and lidar, finds a robot a place, and takes a scan.
func firstScan(file string, flags ...string) []string {
	return append([]string{"bench", "fleet", "--robots", "1", "--seconds", "0.1", "--threads", "1", "--map", file}, flags...)
}

var withRings = []string{"--model", "default_vlp16"}

func small(i int) triangle {
	x, y := scatterWithClearing(i)
	return triangle{40 * x, 40 * y, 0, 40*x + 0.2, 40 * y, 0, 40 * x, 40*y + 0.1, 0.5}
}

func sliver(i int) triangle {
	x, y := scatter(i)
	return triangle{0, 40 * x, 0.1, 40, 40 * y, 0.1, 40, 40 * y, 0.3}
}

// floorFor writes a square room with 16 square metres for each of n.
func (f folder) floorFor(n int) string {
	side := 80 * int(math.Sqrt(float64(n))) // pixels of 5 cm
	return f.png(side, greyPNG, checkerboard(side, side-1, "\xff", "\x00"))
}

// shapes are inputs that grow with n. Each writes its files, and returns the arguments that use them.
var shapes = []struct {
	name string
	n    int
	args func(f folder, n int) []string
}{
	{"depot triangles", 200_000, func(f folder, n int) []string {
		f.succeed("map", "generate", "--force", "--triangles", fmt.Sprint(max(n, 50_000)), "-o", "m.glb")
		return firstScan("m.glb", withRings...)
	}},
	{"glTF nodes", 40_000, func(f folder, n int) []string { return firstScan(f.yardOfNodes(n, false), withRings...) }},
	{"glTF meshes", 40_000, func(f folder, n int) []string { return firstScan(f.yardOfNodes(n, true), withRings...) }},
	{"OBJ triangles", 30_000, func(f folder, n int) []string { return firstScan(f.obj(n, small), withRings...) }},
	{"text STL triangles", 30_000, func(f folder, n int) []string { return firstScan(f.textSTL(n, small), withRings...) }},
	{"long thin triangles", 10_000, func(f folder, n int) []string { return firstScan(f.binarySTL(yard, n, sliver), withRings...) }},
	{"coincident triangles", 100_000, func(f folder, n int) []string {
		return firstScan(f.binarySTL(yard, n, func(int) triangle { return small(1) }), withRings...)
	}},
	{"floor triangles", 100_000, func(f folder, n int) []string {
		side := int(math.Sqrt(float64(n / 2)))
		return firstScan(f.binarySTL(yard[2:], 2*side*side, func(i int) (t triangle) {
			for k := 0; k < len(t); k += 3 {
				t[k], t[k+1] = (float32(i/2%side)*60+yard[i%2][k])*2/float32(side), (float32(i/2/side)*60+yard[i%2][k+1])*2/float32(side)
			}
			return t
		}), withRings...)
	}},
	{"checkerboard pixels", 100_000, func(f folder, n int) []string {
		side := int(math.Sqrt(float64(n)))
		return firstScan(f.png(side, greyPNG, checkerboard(side, side/2, "\xff", "\x00")), withRings...)
	}},
	{"open pixels", 6_400_000, func(f folder, n int) []string {
		side := int(math.Sqrt(float64(n)))
		return firstScan(f.png(side, greyPNG, checkerboard(side, side-1, "\xff", "\x00")), withRings...)
	}},
	{"rays", 52_400, func(f folder, n int) []string {
		file := f.text("w.yaml", worldHead, fmt.Sprintf("models: {default: {lidars: [{preset: vlp16, rings: 128, beams: %d}]}}", n/128))
		return []string{"bench", "fleet", "--robots", "1", "--seconds", "5", "--threads", "1", "--world", file}
	}},
	{"obstacles", 1000, func(f folder, n int) []string {
		return []string{"world", "check", f.text("w.yaml", worldHead, "obstacles:\n", numbered(n, "  o#: {x: #, y: 50, theta: 10deg}\n"))}
	}},
	{"people", 1000, func(f folder, n int) []string {
		return firstScan(f.floorFor(n), "--people", fmt.Sprint(n))
	}},
	{"long vehicles", 1000, func(f folder, n int) []string {
		var vehicles strings.Builder
		for i := range n {
			x, y := 7*(i%100), 7*(i/100)
			fmt.Fprintf(&vehicles, "  v%d: {size: [4, 1], route: [[%d, %d], [%d, %[3]d]]}\n", i, 100+x, y, 101+x)
		}
		file := f.text("w.yaml", worldHead, "vehicles:\n", vehicles.String())
		return []string{"bench", "fleet", "--robots", "1", "--seconds", "1", "--threads", "1", "--world", file}
	}},
	{"recorded ticks", 200_000, func(f folder, n int) []string {
		return []string{"replay", "--json", f.write("r.mcap", func(w io.Writer) {
			fmt.Fprint(w, f.fleet("{}", "{}"))
			for first := 1; first <= n; first += 10_000 {
				var ticks strings.Builder
				for i := range 10_000 {
					ticks.WriteString(tick(first + i))
				}
				fmt.Fprint(w, f.chunk(ticks.Len(), 0, ticks.String(), 1))
			}
		})}
	}},
	{"exported robots", 50, func(f folder, n int) []string {
		core := testenv.StartCore(f, "--demo", fmt.Sprint(n), "--overwrite", "--record", filepath.Join(f.path, "r.mcap"))
		core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 100}`, nil)
		core.Stop(os.Interrupt)
		return []string{"export", "--overwrite", "--to", "1", "r.mcap", "bag.mcap"}
	}},
}

// TestAwkwardShapesRun checks that the benchmark's inputs are still valid.
func TestAwkwardShapesRun(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			f := newFolder(t)
			f.succeed(shape.args(f, shape.n/10)...)
		})
	}
}

// BenchmarkScaling reports the cost of an input of size 10n, and its ratio to the cost at size n.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range shapes {
		b.Run(fmt.Sprint(strings.ReplaceAll(shape.name, " ", "-"), "/", 10*shape.n), func(b *testing.B) {
			few, many := newFolder(b), newFolder(b)
			fewArgs, manyArgs := shape.args(few, shape.n), shape.args(many, 10*shape.n)
			var base, tenfold outcome
			for b.Loop() {
				base, tenfold = few.succeed(fewArgs...), many.succeed(manyArgs...)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(tenfold.wall.Seconds(), "s")
			b.ReportMetric(tenfold.megabytes, "MB")
			b.ReportMetric(tenfold.wall.Seconds()/base.wall.Seconds(), "times-the-time")
			b.ReportMetric(tenfold.megabytes/base.megabytes, "times-the-memory")
		})
	}
}
