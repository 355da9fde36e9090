//go:build mujoco && linux

package soccer3d

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// BenchmarkStanding22 measures the whole server process, with 22 T1s that stand in view
// of each other and send every motor in every cycle. Each joins only when the one before
// is in, which is the slowest way. One operation is one cycle.
func BenchmarkStanding22(b *testing.B) {
	for _, flags := range []string{"--no-realtime", "--sync", "--no-realtime --vision-noise --vision-occlusion"} {
		b.Run(strings.TrimLeft(flags, "-"), func(b *testing.B) {
			s := start(b, append(strings.Fields(flags), "--rules", "fifa")...)
			began := time.Now()
			var last *client
			for n := range 22 {
				last = s.join(fmt.Sprintf("T1 %s %d", []string{"Blue", "Red"}[n%2], n/2+1))
				last.read()
				last.send(fmt.Sprintf("(beam %d %d 0)", 3+n/8*4, n/2%4*4-6) + stand)
				if n < 21 {
					go keepStanding(last)
				}
			}
			joining := time.Since(began)
			for range 50 {
				last.until("", stand)
			}
			before, frame := testenv.CPUTime(b, s.Cmd.Process.Pid), ""
			for b.Loop() {
				frame = last.until("", stand)
			}
			b.ReportMetric((testenv.CPUTime(b, s.Cmd.Process.Pid)-before).Seconds()*1000/float64(b.N), "cpu-ms/cycle")
			b.ReportMetric(testenv.PeakMegabytes(b, s.Cmd.Process.Pid), "peak-MB")
			b.ReportMetric(joining.Seconds(), "join-s")
			if height := values(b, frame, "p")[2]; height < 0.6 || strings.Contains(s.Output(), "agent left") {
				b.Fatalf("the torso is at %v m, and the server said:\n%s", height, s.Output())
			}
		})
	}
}
