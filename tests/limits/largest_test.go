//go:build linux

package limits_test

import (
	"net/http"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// BenchmarkLargest reports the memory that inputs just within the limits take.
func BenchmarkLargest(b *testing.B) {
	depot := func(f folder) string {
		f.succeed("map", "generate", "--triangles", "9900000", "-o", "m.glb")
		return "m.glb"
	}
	for _, input := range []struct {
		name string
		args func(f folder) []string
	}{
		{"depot", func(f folder) []string { return firstScan(depot(f)) }},
		{"depot-with-rings", func(f folder) []string { return firstScan(depot(f), withRings...) }},
		{"checkerboard-with-rings", func(f folder) []string {
			return firstScan(f.png(1980, greyPNG, checkerboard(1980, 990, "\xff", "\x00")), withRings...)
		}},
		{"rays", func(f folder) []string {
			file := f.text("w.yaml", worldHead, "models: {default: {lidars: [{preset: vlp16, rings: 128, beams: 4096, rate: 100}]}}")
			return []string{"bench", "fleet", "--robots", "114", "--seconds", "0.03", "--threads", "1", "--world", file}
		}},
	} {
		b.Run(input.name, func(b *testing.B) {
			f := newFolder(b)
			args := input.args(f)
			for b.Loop() {
				b.ReportMetric(f.succeed(args...).megabytes, "MB")
			}
		})
	}
	b.Run("observers", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(stallObservers(b), "MB")
		}
	})
}

// stallObservers has 500 observers ask for the scans of 100 robots with 3D lidars, 6 GB in all,
// and read none. It returns the core's peak.
func stallObservers(b *testing.B) (megabytes float64) {
	core := testenv.StartCore(b, "--demo", "100", "--model", "default_vlp16")
	core.Call(http.MethodPatch, "/api/v1/time", `{"paused": true}`, nil)
	for range 500 {
		conn, err := client.Dial(b.Context(), core.Address, client.Options{})
		if err == nil {
			defer conn.Close()
			err = conn.Observe(b.Context(), &simproto.Observe{Rate: 10, AllScans: true})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 100}`, nil)
	return testenv.PeakMegabytes(b, core.Cmd.Process.Pid)
}
