package gazebo

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// scans are of 360 beams from -pi, out to 12 m, by a lidar at a height in the world. A miss is nil.
type scans struct {
	Height float64 `json:"height"`
	Scans  []scan  `json:"scans"`
}

type scan struct {
	Pose   [3]float64 `json:"pose"`
	Ranges []*float64 `json:"ranges"`
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// simcore runs a command that ends by itself.
func simcore(t testing.TB, args ...string) (output string, err error) {
	text, err := exec.Command(testenv.Binary(t, "simcore"), args...).CombinedOutput()
	return string(text), err
}

// needXacro skips, since xacro comes only with ROS.
func needXacro(t testing.TB) {
	if _, err := exec.LookPath("xacro"); err != nil {
		t.Skip("needs xacro: source a ROS 2 installation")
	}
}

func dial(t testing.TB, core *testenv.Core) *client.Conn {
	conn, err := client.Dial(t.Context(), "ws://"+core.Address+simproto.StreamPath, client.Options{})
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// nextPacket waits for one that wanted accepts.
func nextPacket(t testing.TB, conn *client.Conn, wanted func(*simproto.SensorPacket) bool) *simproto.SensorPacket {
	for {
		message, err := conn.Next(t.Context())
		must(t, err)
		for _, packet := range message.GetBatch().GetPackets() {
			if wanted(packet) {
				return packet
			}
		}
	}
}

func floorOf(t *testing.T, world string, args ...string) float64 {
	info, err := exec.Command(testenv.Binary(t, "simcore"), append([]string{"map", "info", "--json", world}, args...)...).Output()
	if err != nil {
		output, _ := simcore(t, append([]string{"map", "info", world}, args...)...)
		t.Fatal(output)
	}
	var described struct{ Floor float64 }
	must(t, json.Unmarshal(info, &described))
	return described.Floor
}

// startScanner runs a world whose default robot is a speck with the lidar of a scans file.
func startScanner(t *testing.T, world string, height float64, args ...string) *testenv.Core {
	setup := write(t, filepath.Join(t.TempDir(), "speck.yaml"), fmt.Sprintf(
		"version: 1\nnoise: false\nmodels: {default: {body: {radius: 0.01, height: 0.03}, lidars: [{range_min: 0.05, mount: {z: %g}}]}, wide: {body: {radius: 0.4, height: 1}}}", height-floorOf(t, world, args...)))
	return testenv.StartCore(t, append(args, "--world", setup, "--map", world)...)
}

// agreement returns the share of beams that are within 3 cm of Gazebo's, or that both miss.
func agreement(t *testing.T, core *testenv.Core, want scans) float64 {
	conn, near, total := dial(t, core), 0, 0
	for _, expected := range want.Scans {
		robot, err := conn.Join(t.Context(), &simproto.Join{Pose: &simproto.Pose{X: expected.Pose[0], Y: expected.Pose[1], Theta: expected.Pose[2]}})
		must(t, err)
		got := nextPacket(t, conn, func(p *simproto.SensorPacket) bool { return p.RobotId == robot.RobotId && p.Lidar != nil }).Lidar.Ranges
		must(t, conn.Leave(t.Context(), robot.RobotId))
		var wrong []string
		for i, distance := range expected.Ranges {
			total++
			switch {
			case distance == nil && math.IsInf(float64(got[i]), 0), distance != nil && math.Abs(*distance-float64(got[i])) <= 0.03:
				near++
			case distance == nil:
				wrong = append(wrong, fmt.Sprintf("%d: %.2f for a miss", i, got[i]))
			default:
				wrong = append(wrong, fmt.Sprintf("%d: %.2f for %.2f", i, got[i], *distance))
			}
		}
		if len(wrong) > len(got)/30 {
			t.Logf("from %.2f: %s", expected.Pose, strings.Join(wrong, ", "))
		}
	}
	t.Logf("%d of %d beams agree, which is %.1f%%", near, total, 100*float64(near)/float64(total))
	return float64(near) / float64(total)
}

func expectScans(t *testing.T, world, file string, least float64, args ...string) {
	var want scans
	must(t, json.Unmarshal([]byte(read(t, file)), &want))
	if share := agreement(t, startScanner(t, world, want.Height, args...), want); !(share >= least) {
		t.Errorf("only %.1f%% of beams are within 3 cm of Gazebo's", 100*share)
	}
}

const (
	yard      = "testdata/yard/worlds/yard.sdf"
	warehouse = "gazebo/aws_robomaker_small_warehouse_world/worlds/small_warehouse/small_warehouse.world"
	sandbox   = "gazebo/nav2_minimal_tb3_sim/worlds/tb3_sandbox.sdf.xacro"
)

func TestLidarsSeeWhatGazebosDo(t *testing.T) {
	expected := func(t *testing.T, name string) string {
		return testenv.Shared(t, "gazebo/expected/"+name+".scans.json")
	}
	t.Run("yard", func(t *testing.T) { expectScans(t, yard, "testdata/yard.scans.json", 0.98) })
	t.Run("warehouse", func(t *testing.T) { expectScans(t, testenv.Shared(t, warehouse), expected(t, "warehouse"), 0.97) })
	t.Run("maze", func(t *testing.T) {
		expectScans(t, testenv.Shared(t, "gazebo/turtlebot4_ignition_bringup/worlds/maze.sdf"), expected(t, "maze"), 0.97)
	})
	t.Run("sandbox", func(t *testing.T) {
		needXacro(t)
		expectScans(t, testenv.Shared(t, sandbox), expected(t, "sandbox"), 0.97)
	})
	t.Run("sandbox, whose xacro only switches plugins, under another name", func(t *testing.T) {
		renamed := write(t, filepath.Join(t.TempDir(), "sandbox.sdf"), read(t, testenv.Shared(t, sandbox)))
		expectScans(t, renamed, expected(t, "sandbox"), 0.97, "--resource-path", testenv.Shared(t, "gazebo/nav2_minimal_tb3_sim/models"))
	})
}

func TestAPackedWorldStandsAlone(t *testing.T) {
	source, moved := filepath.Join(t.TempDir(), "source"), filepath.Join(t.TempDir(), "moved")
	must(t, os.CopyFS(source, os.DirFS("testdata/yard")))
	packed := filepath.Join(t.TempDir(), "packed")
	if output, err := simcore(t, "map", "pack", "-o", packed, filepath.Join(source, "worlds/yard.sdf")); err != nil {
		t.Fatal(output)
	}
	if output, err := simcore(t, "map", "pack", "-o", source, yard); err == nil || !strings.Contains(output, "no empty folder") {
		t.Errorf("packing over a folder gave %q", output)
	}
	must(t, os.RemoveAll(source))
	must(t, os.Rename(packed, moved))
	expectScans(t, filepath.Join(moved, "world.sdf"), "testdata/yard.scans.json", 0.98)
}

// The rack's collision box is wider than its visuals, with nothing to see in its middle.
func TestBodiesMeetCollisionsAndARecordingHoldsBoth(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "yard"), os.DirFS("testdata/yard")))
	world := write(t, filepath.Join(folder, "yard/worlds/rack.world"), `<sdf version="1.6"><world name="w">
		<include><uri>model://ground_plane</uri></include><include><uri>model://sun</uri></include>
		<include><uri>model://rack</uri><pose>0 3 0 0 0 0</pose></include></world></sdf>`)
	recording := filepath.Join(t.TempDir(), "run.mcap")
	core := testenv.StartCore(t, "--map", world, "--noise=false", "--speed", "10", "--record", recording)
	conn := dial(t, core)
	_, err := conn.Join(t.Context(), &simproto.Join{Pose: &simproto.Pose{X: -0.33, Y: 5, Theta: -math.Pi / 2}})
	must(t, err)
	touched := nextPacket(t, conn, func(p *simproto.SensorPacket) bool {
		must(t, conn.Drive(&simproto.TwistCommand{Linear: 1}))
		return p.Collision && p.Lidar != nil
	})
	var robots []testenv.Robot
	core.Call(http.MethodGet, "/api/v1/robots", nil, &robots)
	if y := robots[0].Y; math.Abs(y-3.72) > 0.01 {
		t.Errorf("it stopped at y = %.3f, want 3.72, at the collision box", y)
	}
	if ahead := touched.Lidar.Ranges[180]; ahead < 1 {
		t.Errorf("the lidar sees something %.2f m ahead, where only the collision box is", ahead)
	}
	core.Stop(os.Interrupt)
	must(t, os.RemoveAll(folder))
	if output, err := simcore(t, "replay", "--verify", recording); err != nil {
		t.Errorf("without its files, the recording gives %s", output)
	}
}

func BenchmarkReadyInTheAWSWarehouse(b *testing.B) {
	world := testenv.Shared(b, warehouse)
	testenv.Binary(b, "simcore")
	for b.Loop() {
		core := testenv.StartCore(b, "--map", world)
		conn := dial(b, core)
		_, err := conn.Join(b.Context(), nil)
		must(b, err)
		nextPacket(b, conn, func(p *simproto.SensorPacket) bool { return p.Lidar != nil })
		b.StopTimer()
		core.Stop(os.Interrupt)
		b.StartTimer()
	}
}
