package dds

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"paddock/internal/testenv"
)

func TestAGraphHasOneTime(t *testing.T) {
	t.Parallel()
	forEachVendor(t, func(t *testing.T, v vendor) {
		p, host := startPeer(t, v), t.TempDir()
		odomOf := func(name string) topic { return topic{"rt/" + name + "/odom", odom.typ, odom.qos, odom.layout} }
		a, b, c := odomOf("a"), odomOf("b"), odomOf("c")
		p.read(clock, a, b, c, tf)
		start := func(tmp string, args ...string) *testenv.Process {
			cmd := exec.Command(testenv.Binary(t, "rosbridge"), args...)
			cmd.Env = append(os.Environ(), "TMPDIR="+tmp)
			return testenv.Start(t, cmd)
		}
		robot := func(tmp, name string) *testenv.Process {
			return start(tmp, "--name", name, "--namespace", name, "--frame-prefix", name)
		}
		await := func(topics ...topic) {
			t.Helper()
			for _, topic := range topics {
				p.awaitSamples(topic, len(p.received(topic))+20)
			}
		}
		core := testenv.StartCore(t, "--port", "9001")
		core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"speed": 1000}, nil)
		testenv.Eventually(t, "100 s", func() bool {
			var status struct{ Time float64 }
			core.Call(http.MethodGet, "/api/v1/status", nil, &status)
			return status.Time > 100
		})
		core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"speed": 1}, nil)
		first := robot(host, "a")
		await(clock, a)

		// The newcomers have no file in common with the first, as on other hosts.
		core.Call(http.MethodPost, "/api/v1/reset", map[string]bool{"time": true}, nil)
		await(a)
		second, fleet := robot(t.TempDir(), "b"), start(t.TempDir(), "fleet")
		await(b)
		fleet.Await("observing")
		first.Stop(os.Interrupt)
		second.Stop(os.Interrupt)
		await(clock, tf)
		fleet.Stop(os.Interrupt)

		// The only bridge comes back to its parked robot.
		first = robot(t.TempDir(), "a")
		await(a, clock)
		first.Stop(os.Interrupt)
		first = robot(host, "a")
		await(a, clock)

		// Only the stack lives on.
		first.Stop(os.Kill)
		core.Stop(os.Kill)
		testenv.StartCore(t, "--port", "9001")
		robot(host, "c")
		await(c)

		for _, topic := range []topic{clock, a, b, c} {
			samples := p.received(topic)
			for i, s := range samples {
				if s.stamp(0) < 100 || i > 0 && s.stamp(0) <= samples[i-1].stamp(0) {
					t.Fatalf("%s has %v s after %v s, as sample %d of %d", topic.name, s.stamp(0), samples[max(i-1, 0)].stamp(0), i+1, len(samples))
				}
			}
		}
		if before, after := p.latest(a).stamp(0), p.received(c)[0].stamp(0); after <= before {
			t.Errorf("time fell from %v s to %v s", before, after)
		}
		for _, s := range p.received(tf) {
			if s.stamp(1) < 100 {
				t.Fatalf("a transform is stamped %v s", s.stamp(1))
			}
		}
	})
}
