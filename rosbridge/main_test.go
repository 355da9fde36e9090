package main

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"paddock/internal/rosconv"
	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/middleware"
	"paddock/rosbridge/internal/ros"
)

// These run the real binaries beside a node of our own, which tests/ may not import.

// startGraph returns a bridge and a node that meet on loopback only. Further settings may choose Zenoh.
func startGraph(tb testing.TB, core *testenv.Core, more map[string]string, args ...string) (*testenv.Process, ros.Node) {
	_, port, _ := net.SplitHostPort(core.Address)
	settings := map[string]string{"ROS_LOCALHOST_ONLY": "1", "ROS_DOMAIN_ID": "97", "SIM_HOST": "127.0.0.1", "SIM_PORT": port}
	maps.Copy(settings, more)
	cmd := exec.Command(testenv.Binary(tb, "rosbridge"), args...)
	for name, value := range settings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	m, _, err := middleware.New(2, func(name string) string { return settings[name] }, ros.Args{})
	check(tb, err)
	node, err := m.Start(tb.Context(), middleware.Options{Name: "/stack", Listener: true})
	check(tb, err)
	tb.Cleanup(func() { _ = node.Close() })
	return testenv.Start(tb, cmd), node
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestInLockstepEachCommandBuysOneControlPeriod(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	core := testenv.StartCore(t, "--lockstep")
	_, node := startGraph(t, core, nil, "--control-rate", "20", "--idle-after", "1h")
	var clock atomic.Int64
	_, err := node.Subscribe("/clock", ros.QoS{Depth: 1}, func(m msgs.Message) {
		clock.Store(int64(rosconv.Since(m.(*msgs.Clock).Clock)))
	}, new(msgs.Clock).Type())
	check(t, err)
	commands, err := node.Advertise("/cmd_vel", new(msgs.Twist).Type(), ros.QoS{Depth: 1})
	check(t, err)
	testenv.Eventually(t, "time to run while the stack is idle", func() bool { return clock.Load() > 0 && commands.Matches().Current > 0 })

	// held waits until the core stands still past a time, and the clock has caught up with it.
	held := func(after time.Duration) (now time.Duration) {
		testenv.Eventually(t, "the core to wait for the stack", func() bool {
			var status struct {
				Time       float64
				WaitingFor []string `json:"waiting_for"`
			}
			core.Call("GET", "/api/v1/status", nil, &status)
			now = time.Duration(status.Time * 1e9).Round(time.Millisecond)
			return len(status.WaitingFor) > 0 && now > after && clock.Load() == int64(now)
		})
		return now
	}
	commands.Publish(new(msgs.Twist))
	now := held(0)
	for range 10 {
		commands.Publish(new(msgs.Twist))
		before := now
		if now = held(before); now-before != 50*time.Millisecond {
			t.Fatalf("one command let time run from %v to %v", before, now)
		}
	}
}

// BenchmarkFootprint measures one bridge in real time, a second for each iteration, with
// a reliable subscriber on each topic and commands at 20 Hz. ROBOT_MODEL picks the model.
func BenchmarkFootprint(b *testing.B) {
	compareFootprints(b, "")
}

// BenchmarkFootprintWithCameras adds colour and depth of 640 by 480 pixels at 15 Hz.
func BenchmarkFootprintWithCameras(b *testing.B) {
	world := filepath.Join(b.TempDir(), "world.yaml")
	check(b, os.WriteFile(world, []byte("version: 1\nmodels: {default: {sensors: [{preset: rgbd}]}}"), 0o600))
	compareFootprints(b, " /camera/color/image_raw /camera/color/camera_info /camera/depth/image_raw /camera/depth/camera_info", "--world", world)
}

func compareFootprints(b *testing.B, moreTopics string, coreArgs ...string) {
	b.Run("DDS", func(b *testing.B) { measureFootprint(b, testenv.StartCore(b, coreArgs...), nil, moreTopics) })
	b.Run("Zenoh", func(b *testing.B) {
		const address = "127.0.0.1:27544"
		router := testenv.StartZenohRouter(b, address).Cmd.Process.Pid
		settings := map[string]string{"RMW_IMPLEMENTATION": testenv.ZenohRMW, "ZENOH_CONFIG_OVERRIDE": `connect/endpoints=["tcp/` + address + `"]`}
		measureFootprint(b, testenv.StartCore(b, coreArgs...), settings, moreTopics)
		b.ReportMetric(100*testenv.CPUTime(b, router).Seconds()/b.Elapsed().Seconds(), "router-%core")
		b.ReportMetric(testenv.PeakMegabytes(b, router), "router-MB")
	})
}

func measureFootprint(b *testing.B, core *testenv.Core, settings map[string]string, moreTopics string) {
	bridge, node := startGraph(b, core, settings, "--model", os.Getenv("ROBOT_MODEL"))
	pid := bridge.Cmd.Process.Pid
	if _, err := os.Stat(fmt.Sprintf("/proc/%d/status", pid)); err != nil {
		b.Skip("needs Linux")
	}
	var received, bytes atomic.Int64
	for topic := range strings.FieldsSeq("/scan /points /imu/data /odom /tf /clock /joint_states /ground_truth /collision /diagnostics" + moreTopics) {
		_, err := node.SubscribeRaw(topic, ros.QoS{Depth: 10}, func(_ *msgs.Type, data []byte) {
			received.Add(1)
			bytes.Add(int64(len(data)))
		})
		check(b, err)
	}
	commands, err := node.Advertise("/cmd_vel", new(msgs.Twist).Type(), ros.QoS{Depth: 1})
	check(b, err)
	testenv.Eventually(b, "a second of data", func() bool { return received.Load() > 400 })

	busyBefore, receivedBefore, bytesBefore := testenv.CPUTime(b, pid), received.Load(), bytes.Load()
	for b.Loop() {
		for range 20 {
			commands.Publish(&msgs.Twist{Angular: msgs.Vector3{Z: 1}})
			time.Sleep(time.Second / 20)
		}
	}
	b.ReportMetric(100*(testenv.CPUTime(b, pid)-busyBefore).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(float64(received.Load()-receivedBefore)/b.Elapsed().Seconds(), "messages/s")
	b.ReportMetric(float64(bytes.Load()-bytesBefore)/1e6/b.Elapsed().Seconds(), "MB/s")
	b.ReportMetric(testenv.PeakMegabytes(b, pid), "peak-MB")
}
