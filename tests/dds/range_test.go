package dds

import (
	"math"
	"os/exec"
	"testing"

	"paddock/internal/testenv"
)

func TestPeersDecodeRangeWithItsVariance(t *testing.T) {
	t.Parallel()
	forEachVendor(t, func(t *testing.T, v vendor) {
		cliff := topic{"rt/cliff", "sensor_msgs::msg::dds_::Range_", "best-effort", "iisbfffff"}
		sonar := cliff.as("rt/sonar", "reliable")
		testenv.StartCore(t, "--port", "9001", "--world", "../testdata/rangers.yaml")
		testenv.Start(t, exec.Command(testenv.Binary(t, "rosbridge")))
		p := startPeer(t, v)
		p.read(cliff, sonar, tfStatic)

		got := p.latest(cliff)
		contains(t, got, " _cliff_link 1 0.125 0.0625 1 ")
		near(t, "the range", got.number(7), 0.25, 0.01)
		near(t, "the variance", got.number(8), 1e-6, 1e-12)
		if miss := p.latest(sonar); !math.IsInf(miss.number(7), 1) {
			t.Errorf("a miss is %v", miss)
		}
		contains(t, p.latest(tfStatic), " _base_link _cliff_link ", " _base_link _sonar_link ")
	})
}
