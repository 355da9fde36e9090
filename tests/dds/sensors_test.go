package dds

import (
	"math"
	"os/exec"
	"strings"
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

func TestPeersGetWholeImagesOnlyOnceTheySubscribe(t *testing.T) {
	t.Parallel()
	forEachVendor(t, func(t *testing.T, v vendor) {
		colour := topic{"rt/camera/color/image_raw", "sensor_msgs::msg::dds_::Image_", "reliable", "iisiisbiB"}
		core := testenv.StartCore(t, "--port", "9001", "--world", "../testdata/fitted.yaml")
		testenv.Start(t, exec.Command(testenv.Binary(t, "rosbridge")))
		p := startPeer(t, v)
		p.read(tfStatic)
		contains(t, p.latest(tfStatic), " _base_link _camera_color_optical_frame ")
		if _, metrics := core.Try("GET", "/metrics", nil); !strings.Contains(metrics, "\npaddock_frames_total 0\n") {
			t.Error("frames were made for nobody")
		}
		p.read(colour)
		contains(t, p.awaitSamples(colour, 3)[2], " _camera_color_optical_frame 480 640 _rgb8 0 1920 921600 ")
	})
}
