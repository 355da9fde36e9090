package gazebo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/tests/internal/gzsim"
)

const (
	width, height = 640, 480
	eyeHeight     = 0.6
	// Each camera takes two frames a second.
	cameraModel = `<model name="camera%[1]d"><static>true</static><pose>%[2]g %[3]g %[4]g 0 0 %[5]g</pose><link name="link">
<sensor name="camera" type="KIND"><topic>image%[1]d</topic><update_rate>2</update_rate><camera><horizontal_fov>1.5</horizontal_fov>
<image><width>640</width><height>480</height></image><clip><near>0.1</near><far>30</far></clip></camera></sensor></link></model>`
	cameraWorld = "version: 1\nnoise: false\nmodels: {wide: {body: {radius: 0.4, height: 1}}, default: {body: {radius: 0.01, height: 0.03}, lidars: [],\n" +
		"  sensors: [{kind: %s, name: eye, rate: 2, field_of_view: 1.5, %smount: {z: %g}}]}}"
)

// TestCamerasBesideRealGazebo compares the images of eight cameras in the AWS warehouse, and logs what a frame costs each simulator.
func TestCamerasBesideRealGazebo(t *testing.T) {
	for kind, gazeboKind := range map[string]string{"depth": "depth_camera", "colour": "camera"} {
		if os.Getenv("PADDOCK_GAZEBO_CAMERAS") == "" {
			return
		}
		t.Run(kind, func(t *testing.T) {
			if !testenv.InNamespace(t) {
				return
			}
			world := testenv.Shared(t, warehouse)
			views := scans{Height: eyeHeight, Scans: viewpoints(t, startScanner(t, world, 0.2))}
			theirs, theirCost := imagesInGazebo(t, world, strings.Replace(cameraModel, "KIND", gazeboKind, 1), views)
			ours, ourCost := imagesInPaddock(t, world, kind, views)
			t.Logf("a frame takes %v of CPU, and %v in Gazebo: %.1f times as much", ourCost, theirCost, float64(theirCost)/float64(ourCost))
			if kind == "depth" {
				compareDepths(t, ours, theirs)
			} else {
				compareColours(t, ours, theirs)
			}
		})
	}
}

func compareDepths(t *testing.T, ours, theirs [][]byte) {
	share := 0.0
	for i := range ours {
		for at := 0; at < len(ours[i]); at += 4 {
			a, b := math.Float32frombits(binary.LittleEndian.Uint32(ours[i][at:])), math.Float32frombits(binary.LittleEndian.Uint32(theirs[i][at:]))
			if a == b || math.Abs(float64(a-b)) < 0.03 {
				share += 1 / float64(len(ours)*width*height)
			}
		}
	}
	if t.Logf("%.2f%% of depths are within 3 cm of Gazebo's", 100*share); share < 0.97 {
		t.Fail()
	}
}

// compareColours goes by the shares of red and of blue in each pixel, which depend little on the light.
func compareColours(t *testing.T, ours, theirs [][]byte) {
	var n, sumA, sumB, aa, bb, ab float64
	warmth := func(p []byte) float64 { return (float64(p[0]) - float64(p[2])) / (float64(p[0]) + float64(p[2]) + 1) }
	for i := range ours {
		pair := image.NewRGBA(image.Rect(0, 0, 2*width, height))
		for at := range width * height {
			p, q := ours[i][3*at:], theirs[i][3*at:]
			pair.SetRGBA(at%width, at/width, color.RGBA{p[0], p[1], p[2], 255})
			pair.SetRGBA(width+at%width, at/width, color.RGBA{q[0], q[1], q[2], 255})
			a, b := warmth(p), warmth(q)
			n, sumA, sumB, aa, bb, ab = n+1, sumA+a, sumB+b, aa+a*a, bb+b*b, ab+a*b
		}
		if folder := os.Getenv("PADDOCK_KEEP"); folder != "" {
			var file bytes.Buffer
			must(t, png.Encode(&file, pair))
			write(t, filepath.Join(folder, fmt.Sprint("view", i, ".png")), file.String())
		}
	}
	correlation := (n*ab - sumA*sumB) / math.Sqrt((n*aa-sumA*sumA)*(n*bb-sumB*sumB))
	if t.Logf("the colours' correlation with Gazebo's is %.2f", correlation); !(correlation > 0.8) {
		t.Fail()
	}
}

// imagesInPaddock also returns the whole core's CPU time for each frame that it sends.
func imagesInPaddock(t *testing.T, world, kind string, views scans) (images [][]byte, cost time.Duration) {
	floor := floorOf(t, world)
	ranges := ""
	if kind == "depth" {
		ranges = "range_min: 0.1, range_max: 30, "
	}
	setup := write(t, filepath.Join(t.TempDir(), "eyes.yaml"), fmt.Sprintf(cameraWorld, kind, ranges, views.Height-floor))
	core := testenv.StartCore(t, "--world", setup, "--map", world, "--lockstep", "--speed", "max")
	conn := dial(t, core)
	var feeds []*client.Frames
	for _, view := range views.Scans {
		robot, err := conn.Join(t.Context(), &simproto.Join{ControlRate: 2, Pose: &simproto.Pose{X: view.Pose[0], Y: view.Pose[1], Theta: view.Pose[2]}})
		must(t, err)
		frames, err := conn.Frames(t.Context(), robot.RobotId, "eye")
		must(t, err)
		defer frames.Close()
		feeds = append(feeds, frames)
	}
	const rounds = 50
	var before time.Duration
	for round := range 1 + rounds { // The first reads the textures.
		_, err := conn.Step(t.Context())
		must(t, err)
		for _, frames := range feeds {
			frame, err := frames.Next(t.Context())
			if must(t, err); round == 0 {
				images, before = append(images, bytes.Clone(frame.Data)), testenv.CPUTime(t, core.Cmd.Process.Pid)
			}
		}
	}
	return images, (testenv.CPUTime(t, core.Cmd.Process.Pid) - before) / time.Duration(rounds*len(feeds))
}

// imagesInGazebo also returns its CPU time for each frame, less what it takes with no subscriber.
func imagesInGazebo(t *testing.T, world, model string, views scans) (images [][]byte, cost time.Duration) {
	models := t.TempDir()
	must(t, os.CopyFS(models, os.DirFS(filepath.Join(filepath.Dir(world), "../../models"))))
	must(t, gzsim.Modernise(models))
	t.Setenv("GZ_SIM_RESOURCE_PATH", models)
	server, next := startGazebo(t, withSensors(t, world, model, views))
	for i := range views.Scans {
		var message struct{ Data []byte }
		next(fmt.Sprint("/image", i), &message)
		images = append(images, message.Data)
	}
	perSecond := func() float64 {
		sample := func() (cpu, simulated float64) {
			var stats struct {
				SimTime struct {
					Sec  string
					Nsec float64
				}
			}
			next("/stats", &stats)
			seconds, _ := strconv.ParseFloat(stats.SimTime.Sec, 64) // It is left out while it is 0.
			used, err := server.CPUTime()
			must(t, err)
			return used.Seconds(), seconds + stats.SimTime.Nsec/1e9
		}
		cpu, simulated := sample()
		time.Sleep(20 * time.Second)
		cpuAfter, simulatedAfter := sample()
		return (cpuAfter - cpu) / (simulatedAfter - simulated)
	}
	idle := perSecond()
	for i := range views.Scans {
		listener := testenv.Start(t, server.Command(t.Context(), "topic", "--frequency", "-t", fmt.Sprint("/image", i)))
		defer listener.Stop(os.Kill)
	}
	time.Sleep(5 * time.Second)
	return images, time.Duration((perSecond() - idle) / float64(2*len(views.Scans)) * float64(time.Second))
}
