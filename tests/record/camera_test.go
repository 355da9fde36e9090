package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

const tagWorld = `version: 1
datum: {latitude: 45, longitude: 7}
models: {default: {sensors: [{kind: colour, name: eye, encoding: mono8, noise: 0.01, rate: 10}, {kind: battery, rate: 10}, {kind: gnss, rate: 10}]}}
tags: {sign: {id: 17, size: 0.16, x: 1.5, y: 0.2, z: 0.45, theta: 210deg}}`

func TestAprilTagFindsATagsPoseInABagThatHoldsTheLiveImage(t *testing.T) {
	cc, folder := testenv.Program(t, "cc", "gcc"), t.TempDir()
	if _, err := os.Stat("/usr/include/apriltag"); err != nil {
		testenv.Missing(t, "AprilTag is missing: install libapriltag-dev")
	}
	finder, world, path, bag := filepath.Join(folder, "tag"), filepath.Join(folder, "world.yaml"), scratch(t), scratch(t)
	if out, err := exec.Command(cc, "-Wall", "-Wextra", "-Werror", "-o", finder, "testdata/tag.c", "-lapriltag", "-lapriltag-utils", "-lm").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	must(t, os.WriteFile(world, []byte(tagWorld), 0o600))
	core := testenv.StartCore(t, "--record", path, "--lockstep", "--world", world)
	conn := dial(t, core)
	frames, err := conn.Frames(t.Context(), join(t, conn, &simproto.Join{Name: "a", ControlRate: 10, Pose: &simproto.Pose{}}).RobotId, "eye")
	must(t, err)
	defer frames.Close()
	_, err = conn.Step(t.Context())
	must(t, err)
	live, err := frames.Next(t.Context())
	must(t, err)
	core.Stop(os.Interrupt)
	if status, _, stderr := simcore(t, "export", path, bag); status != 0 || !verify(t, path).Verified {
		t.Fatal(stderr)
	}
	var read judgement
	judge(t, &read, "read", bag)
	image, info := read.Topics["/a/eye/image_raw"][0], read.Topics["/a/eye/camera_info"][0]
	var pixels []byte
	must(t, json.Unmarshal(image.Data, &pixels))
	if !bytes.Equal(pixels, live.Data) || image.Header != info.Header || read.Topics["/a/battery_state"][0].Percentage < 0.99 || math.Abs(read.Topics["/a/gps/fix"][0].Latitude-45) > 1e-4 {
		t.Errorf("the bag differs from what was sent: %v", read.Counts)
	}

	cmd := exec.Command(finder, strings.Fields(fmt.Sprint(image.Width, image.Height, info.K[0], info.K[4], info.K[2], info.K[5], 0.16))...)
	cmd.Stdin = bytes.NewReader(pixels)
	out, err := cmd.Output()
	must(t, err)
	var id int
	var right, down, ahead, turn, upright float64
	_, err = fmt.Sscan(string(out), &id, &right, &down, &ahead, &turn, &upright)
	off := math.Hypot(math.Hypot(right+0.2, down+0.15), ahead-1.5)
	if t.Logf("the tag is found %.1f mm from its place", 1000*off); err != nil || id != 17 || off > 0.02 || math.Abs(turn+0.5) > 0.05 || upright < 0.99 {
		t.Errorf("AprilTag found %q", out)
	}
}
