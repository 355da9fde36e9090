package zenoh

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/proto/client"
)

// first subscribes to a topic whose messages are too large to print, and decodes the first into m.
func (p *peer) first(topic string, m msgs.Message) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "payload")
	fmt.Fprintln(p.input, "save", p.key(topic, m.Type()), path)
	p.announce("MS", topic, m.Type(), volatile)
	p.Await("saved " + regexp.QuoteMeta(path))
	payload, err := os.ReadFile(path)
	if err == nil {
		err = msgs.Decode(payload, m, msgs.CDR)
	}
	if err != nil {
		p.t.Fatalf("%s: %v", topic, err)
	}
}

func framesSent(core *testenv.Core) string {
	_, metrics := core.Try(http.MethodGet, "/metrics", nil)
	return regexp.MustCompile(`(?m)^paddock_frames_total (\S+)$`).FindStringSubmatch(metrics)[1]
}

// frameFromCore returns a camera's pixels, as the core gives them with no bridge between.
func frameFromCore(t *testing.T, core *testenv.Core, camera string) []byte {
	conn, err := client.Dial(t.Context(), core.Address, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	frames, err := conn.Frames(t.Context(), 1, camera)
	if err != nil {
		t.Fatal(err)
	}
	defer frames.Close()
	frame, err := frames.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return frame.Data
}

func TestImagesArriveWholeAndAreRenderedOnlyForASubscriber(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	core := startCore(t, "--world", "testdata/cameras.yaml", "--noise=false")
	bridge := startBridge(t, "")

	const infoTopic = "/camera/color/camera_info"
	watcher, info, battery := startPeer(t, 0, ""), new(msgs.CameraInfo), new(msgs.BatteryState)
	watcher.subscribe(infoTopic, info, volatile)
	watcher.subscribe("/battery_state", battery, volatile)
	watcher.received(watcher.key(infoTopic, info.Type()), info)
	watcher.received(watcher.key("/battery_state", battery.Type()), battery)
	if sent := framesSent(core); sent != "0" || info.Width != 640 || battery.Percentage < 0.4 || battery.Percentage > 0.5 {
		t.Errorf("with no subscriber to an image, got %s frames, %+v and %+v", sent, info, battery)
	}

	viewer, images, cloud := startPeer(t, 0, ""), map[string]*msgs.Image{"camera/color": {}, "camera/depth": {}}, new(msgs.PointCloud2)
	for camera, image := range images {
		viewer.first("/"+camera+"/image_raw", image)
	}
	if viewer.first("/camera/depth/points", cloud); len(cloud.Data) != 640*480*12 {
		t.Errorf("the cloud has %d bytes", len(cloud.Data))
	}
	viewer.Stop(os.Kill)
	testenv.Eventually(t, "the rendering to stop", func() bool {
		before := framesSent(core)
		for range 3 {
			watcher.awaitMore(infoTopic, info)
		}
		return framesSent(core) == before
	})

	// The robot stands still and has no noise, so all its frames are alike.
	for camera, image := range images {
		if image.Width != 640 || image.Height != 480 || !bytes.Equal(image.Data, frameFromCore(t, core, camera)) {
			t.Errorf("the image of %s has %d x %d pixels in %d bytes, and is not the core's", camera, image.Width, image.Height, len(image.Data))
		}
	}
	if bridge.Stop(os.Interrupt) != 0 || regexp.MustCompile(`WARN.*(camera|dropping)`).MatchString(bridge.Output()) {
		t.Error("the bridge complained")
	}
}
