// Package sensors_test judges a real core's sensors, through the client that users get, by geometry that is worked out here.
package sensors_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// The room is 10 by 10 m round the origin, with walls that are 3 m tall and no ceiling.
const (
	half, tall = 5.0, 3.0
	roomOBJ    = "mtllib room.mtl\nv -5 -5 0\nv 5 -5 0\nv 5 5 0\nv -5 5 0\nv -5 -5 3\nv 5 -5 3\nv 5 5 3\nv -5 5 3\n" +
		"usemtl floor\nf 1 2 3 4\nusemtl white\nf 2 6 7 3\nf 1 5 6 2\nusemtl black\nf 4 8 5 1\nusemtl window\nf 3 7 8 4\n"
	roomMTL = "newmtl floor\nKd 0 0.5 0\nnewmtl white\nKd 1 1 1\nnewmtl black\nKd 0 0 0\nnewmtl window\nKd 0 0 1\n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near[T float32 | float64](t testing.TB, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// writeFiles takes names and contents by turns, and returns the path of the first.
func writeFiles(t testing.TB, files ...string) string {
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, files[i])), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600))
	}
	return filepath.Join(folder, files[0])
}

// inRoom returns a world file with those further keys.
func inRoom(t testing.TB, keys string, files ...string) string {
	return writeFiles(t, append([]string{"world.yaml", "version: 1\nmap: {file: room.obj, up: z}\n" + keys, "room.obj", roomOBJ, "room.mtl", roomMTL}, files...)...)
}

// toRoom returns how many times a direction goes from a point before it meets the room, or +Inf.
func toRoom(from, way [3]float64) float64 {
	reach := math.Inf(1)
	for axis := range 2 {
		reach = min(reach, (math.Copysign(half, way[axis])-from[axis])/way[axis])
	}
	if way[2] < 0 {
		reach = min(reach, -from[2]/way[2])
	}
	if from[2]+reach*way[2] > tall {
		return math.Inf(1)
	}
	return reach
}

// robot is the only one of a connection to a core in lockstep.
type robot struct {
	*client.Conn
	t      testing.TB
	core   *testenv.Core
	joined *simproto.Joined
}

// start runs a world with no noise, unless the flags ask for it, and joins the robot "ada", which steps at 10 Hz.
func start(t testing.TB, world string, x, y, theta float64, flags ...string) *robot {
	core := testenv.StartCore(t, append([]string{"--lockstep", "--speed", "max", "--noise=false", "--world", world}, flags...)...)
	conn, err := client.Dial(t.Context(), core.Address, client.Options{})
	must(t, err)
	t.Cleanup(conn.Close)
	joined, err := conn.Join(t.Context(), &simproto.Join{Name: "ada", ControlRate: 10, GroundTruth: true, Pose: &simproto.Pose{X: x, Y: y, Theta: theta}})
	must(t, err)
	return &robot{conn, t, core, joined}
}

// drive holds a command for that many steps, and returns the newest readings.
func (r *robot) drive(steps int, linear, angular float32) (last *simproto.SensorPacket) {
	r.t.Helper()
	for range steps {
		observations, err := r.Step(r.t.Context(), &simproto.TwistCommand{Linear: linear, Angular: angular})
		must(r.t, err)
		last = observations[r.joined.RobotId]
	}
	return last
}

// reading returns that of the named sensor, or nil.
func (r *robot) reading(packet *simproto.SensorPacket, name string) *simproto.Reading {
	for _, reading := range packet.GetReadings() {
		if r.joined.Model.Sensors[reading.Sensor].Name == name {
			return reading
		}
	}
	return nil
}

func (r *robot) watch(camera string) *client.Frames {
	frames, err := r.Frames(r.t.Context(), r.joined.RobotId, camera)
	must(r.t, err)
	r.t.Cleanup(frames.Close)
	return frames
}

// image steps at rest until the camera has taken a frame, and returns its pixels.
func (r *robot) image(camera string) []byte {
	r.t.Helper()
	frames := r.watch(camera)
	defer frames.Close()
	for range 20 {
		if taken := r.reading(r.drive(1, 0, 0), camera); taken != nil {
			frame, err := frames.At(r.t.Context(), taken.Timestamp)
			must(r.t, err)
			return frame.Data
		}
	}
	r.t.Fatalf("%s took no frame", camera)
	return nil
}

func (r *robot) put(route, body string, args ...any) {
	r.t.Helper()
	r.core.Call("PUT", "/api/v1/robots/ada/"+route, fmt.Sprintf(body, args...), nil)
}

func floatAt(pixels []byte, i int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(pixels[4*i:])))
}

// spread returns the mean and the standard deviation.
func spread(values []float64) (mean, deviation float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	for _, v := range values {
		deviation += (v - mean) * (v - mean) / float64(len(values))
	}
	return mean, math.Sqrt(deviation)
}
