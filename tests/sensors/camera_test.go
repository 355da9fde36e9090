package sensors_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"paddock/internal/spatial"
	"paddock/internal/testenv"
)

func TestDepthsAreThoseOfTheRoom(t *testing.T) {
	const width, height, view, tallView = 101, 57, 1.9, 1.1
	keys := "width: 101, height: 57, field_of_view: 1.9, vertical_field_of_view: 1.1, range_min: 1, range_max: 5, mount: {x: 0.3, y: -0.1, z: 0.8, roll: 0.2, pitch: 0.3, yaw: -0.5}"
	r := start(t, inRoom(t, "models: {default: {sensors: [{kind: depth, name: m, "+keys+"}, {kind: depth, name: mm, encoding: 16UC1, "+keys+"}]}}"), 1, -2, 2)
	metres, millimetres := r.image("m"), r.image("mm")
	body := spatial.Rigid(spatial.Vec3{X: 1, Y: -2}, 0, 0, 2)
	eye := body.Mul(spatial.Rigid(spatial.Vec3{X: 0.3, Y: -0.1, Z: 0.8}, 0.2, 0.3, -0.5))
	from, kinds := eye.Point(spatial.Vec3{}), map[float64]int{}
	for i := range width * height {
		left, up := (1-(2*float64(i%width)+1)/width)*math.Tan(view/2), (1-(2*float64(i/width)+1)/height)*math.Tan(tallView/2)
		way := eye.Point(spatial.Vec3{X: 1, Y: left, Z: up}).Sub(from)
		want := toRoom([3]float64{from.X, from.Y, from.Z}, [3]float64{way.X, way.Y, way.Z})
		got, whole := floatAt(metres, i), float64(binary.LittleEndian.Uint16(millimetres[2*i:]))
		if want < 1 || want > 5 {
			if kinds[got]++; got != math.Copysign(math.Inf(1), want-1) || whole != 0 {
				t.Fatalf("pixel %d is %v and %v, but the room is out of range at %v", i, got, whole, want)
			}
		} else if kinds[0]++; math.Abs(got-want) > 1e-4 || math.Abs(whole-1000*want) > 0.6 {
			t.Fatalf("pixel %d is %v and %v, want %v", i, got, whole, want)
		}
	}
	if len(kinds) != 3 {
		t.Errorf("the view lacks near, far or good pixels: %v", kinds)
	}
}

func depthsOf(image []byte) []float64 {
	depths := make([]float64, len(image)/4)
	for i := range depths {
		depths[i] = floatAt(image, i)
	}
	return depths
}

func TestDepthNoiseGrowsWithDistanceAndFollowsTheSeed(t *testing.T) {
	world := inRoom(t, "models: {default: {sensors: [{kind: depth, name: d, width: 80, height: 60, field_of_view: 0.2, noise: 0.002, mount: {z: 1.5}}]}}")
	take := func(x float64, flags ...string) []byte {
		return start(t, world, x, 0, 0, append(flags, "--noise=true")...).image("d")
	}
	for _, distance := range []float64{1, 4} {
		mean, deviation := spread(depthsOf(take(half - distance)))
		near(t, "the mean", mean, distance, 0.003)
		near(t, "the deviation at 1 m", deviation/distance/distance, 0.002, 0.0002)
	}
	even := start(t, inRoom(t, "models: {default: {sensors: [{kind: depth, name: d, width: 80, height: 60, field_of_view: 0.2, even_noise: true, mount: {z: 1.5}}]}}"), 1, 0, 0, "--noise=true")
	_, deviation := spread(depthsOf(even.image("d")))
	near(t, "the even deviation at 4 m", deviation, 0.002, 0.0002)
	if first := take(1); !bytes.Equal(first, take(1, "--threads", "2")) || bytes.Equal(first, take(1, "--seed", "2")) {
		t.Error("the noise does not follow from the seed alone")
	}
}

func TestCamerasSeeRobotsAndThingsButNotGlass(t *testing.T) {
	const width, height = 200, 100
	keys := "width: 200, height: 100, field_of_view: 90deg}"
	r := start(t, inRoom(t, `models: {default: {sensors: [{kind: depth, name: d, `+keys+`, {kind: labels, name: l, `+keys+`, {kind: colour, name: c, `+keys+`]}}
obstacles: {crate: {x: 2.25, y: 1, size: [0.5, 0.5]}}
glass: {pane: {from: [1, -2], to: [1, 2]}}
tags: {sign: {id: 3, size: 0.5, x: 4.99, y: 0, z: 2, theta: 180deg}}`), 0, 0, 0)
	r.core.Call("POST", "/api/v1/robots", `{"name": "grace", "x": 2, "y": -1, "wanders": false}`, nil)
	var names struct{ Robots, Things, Models map[string]uint32 }
	r.core.Call("GET", "/api/v1/labels", nil, &names)
	depths, labels, colours := r.image("d"), r.image("l"), r.image("c")
	for what, want := range map[string]struct {
		column, row int
		label       uint32
		depth       float64
		brightest   int // of red, green and blue
	}{
		"the crate": {50, 50, names.Things["crate"], 2, 0}, "the robot": {150, 50, names.Robots["grace"], 2 * (1 - 0.22/math.Sqrt(5)), 2},
		"the floor": {100, 99, 1, 0.3 / 0.495, 1}, "the tag": {100, 16, names.Models["sign"], 4.99, 0}, "the wall": {100, 45, 1, 5, 0},
	} {
		i := want.row*width + want.column
		near(t, what+"'s depth", floatAt(depths, i), want.depth, 0.01)
		pixel := colours[3*i:][:3]
		if label := binary.LittleEndian.Uint32(labels[4*i:]); label != want.label || label == 0 || pixel[want.brightest] != max(pixel[0], pixel[1], pixel[2]) {
			t.Errorf("%s has the label %d and the colour %v, want %+v", what, label, pixel, want)
		}
	}
	if len(labels) != 4*width*height {
		t.Errorf("the labels have %d bytes", len(labels))
	}
}

func TestACameraSeesThePlaneUnderAMapOfOnlyWalls(t *testing.T) {
	const cameras = "models: {default: {sensors: [{kind: depth, name: d, width: 2, height: 2, field_of_view: 90deg}, {kind: colour, name: c, width: 2, height: 2}]}}"
	bare := writeFiles(t, "world.yaml", "version: 1\nmap: {file: walls.obj, up: z}\n"+cameras, "walls.obj", strings.Replace(roomOBJ, "f 1 2 3 4\n", "", 1))
	near(t, "the plane's depth", floatAt(start(t, bare, 0, 0, 0).image("d"), 3), 0.6, 0.001)
	if floor := start(t, inRoom(t, cameras), 0, 0, 0, "--map-ground", "plane").image("c")[9:]; floor[0] != 0 || floor[1] == 0 {
		t.Errorf("the plane hides the map's green floor with %v", floor)
	}
}

func TestARobotUpstairsDoesNotShowThroughTheCeiling(t *testing.T) {
	world := writeFiles(t, "world.yaml", `version: 1
levels: [{map: {file: room.obj, up: z}, height: 0}, {map: {file: room.obj, up: z}, height: 3}]
models: {default: {sensors: [{kind: labels, name: l, width: 64, height: 48, mount: {pitch: -1}}]}}`, "room.obj", roomOBJ, "room.mtl", roomMTL)
	r := start(t, world, 0, 0, 0)
	r.core.Call("POST", "/api/v1/robots", `{"x": 2, "y": 0, "level": 1}`, nil)
	if !bytes.Equal(r.image("l"), bytes.Repeat([]byte{1, 0, 0, 0}, 64*48)) {
		t.Error("the camera sees more than the ceiling")
	}
}

func TestAStereoPairHasItsDisparity(t *testing.T) {
	r := start(t, inRoom(t, `models: {default: {sensors: [{preset: stereo, width: 400, height: 2, field_of_view: 90deg, baseline: 0.2}]}}
obstacles: {crate: {x: 2.25, y: 0.5, size: [0.5, 0.5]}}`), 0, 0, 0)
	edge := func(image []byte) (column int) {
		for image[3*column] == image[3*column+2] { // The wall is grey.
			column++
		}
		return column
	}
	if disparity := edge(r.image("stereo/left")) - edge(r.image("stereo/right")); disparity != 20 {
		t.Errorf("the disparity is %d pixels, want a focal length of 200 times 0.2 m over 2 m", disparity)
	}
}

func TestFramesCostNothingUnwatchedAndASlowReaderLosesWholeOnes(t *testing.T) {
	r := start(t, inRoom(t, "models: {default: {sensors: [{kind: colour, name: c, width: 1280, height: 720, rate: 10}]}}"), 0, 0, 0)
	metrics := func() string {
		_, text := r.core.Try("GET", "/metrics", nil)
		return text
	}
	if r.drive(50, 0, 1); !strings.Contains(metrics(), "\npaddock_frames_total 0\n") {
		t.Error("frames were made for nobody")
	}
	// Nobody reads the frames meanwhile, and yet every step has its scan.
	frames := r.watch("c")
	var last float64
	for range 100 {
		packet := r.drive(1, 0, 1)
		if last = r.reading(packet, "c").GetTimestamp(); packet.Lidar == nil {
			t.Fatal("a step has no scan")
		}
	}
	count := 0
	for at := 0.0; at < last; count++ {
		frame, err := frames.Next(t.Context())
		must(t, err)
		if len(frame.Data) != 1280*720*3 || frame.Timestamp <= at {
			t.Fatalf("after %v s came %d bytes of %v s", at, len(frame.Data), frame.Timestamp)
		}
		at = frame.Timestamp
	}
	if count > 50 || strings.Contains(metrics(), "\npaddock_dropped_frames_total 0\n") {
		t.Errorf("%d of 100 frames were kept for a reader that slept", count)
	}
	if _, err := r.Frames(t.Context(), r.joined.RobotId, "eye"); err == nil || !strings.Contains(err.Error(), `it has ["c"]`) {
		t.Errorf("an unknown camera gave %v", err)
	}
}

func TestFramesEndWithTheirRobotAndWithAResetOfTime(t *testing.T) {
	for code, call := range map[string][3]string{"1000": {"DELETE", "/api/v1/robots/ada"}, "1012": {"POST", "/api/v1/reset", `{"time": true}`}} {
		r := start(t, inRoom(t, "models: {default: {sensors: [{kind: depth, name: d, width: 2, height: 2}]}}"), 0, 0, 0)
		r.core.Call("PATCH", "/api/v1/time", `{"paused": true}`, nil)
		frames := r.watch("d")
		r.core.Call(call[0], call[1], call[2], nil)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		if _, err := frames.Next(ctx); err == nil || !strings.Contains(err.Error(), "close "+code) {
			t.Errorf("after %v came %v", call, err)
		}
		cancel()
	}
}

func TestAReplayShowsTheSamePicture(t *testing.T) {
	sign, err := os.ReadFile("../../simcore/internal/format/worldfile/testdata/sign-v1.png")
	must(t, err)
	world := inRoom(t, "models: {default: {sensors: [{kind: colour, name: c, width: 64, height: 48}]}}\nmarkers: {sign: {image: sign.png, width: 1, x: 1, y: 0, theta: 180deg}}", "sign.png", string(sign))
	recording := world + ".mcap"
	r := start(t, world, 0, 0, 0, "--record", recording)
	r.drive(5, 0, 0)
	const route = "/api/v1/robots/ada/picture?camera=c"
	status, live := r.core.Try("GET", route, nil)
	r.core.Stop(os.Interrupt)
	replay := testenv.StartCore(t, "replay", "--paused", recording)
	replay.Call("PUT", "/api/v1/replay", `{"position": 0.3}`, nil)
	if _, again := replay.Try("GET", route, nil); status != http.StatusOK || again != live {
		t.Errorf("status %d; the replay's picture has %d bytes, and the live one %d", status, len(again), len(live))
	}
}
