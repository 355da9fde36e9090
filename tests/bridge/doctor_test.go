package bridge

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
)

// startTF2Echo avoids ros2 run, which does not pass a signal on.
func startTF2Echo(t *testing.T, args ...string) *testenv.Process {
	ros2, _ := exec.LookPath("ros2")
	return startROS(t, filepath.Join(filepath.Dir(ros2), "..", "lib", "tf2_ros", "tf2_echo"), append([]string{"odom", "base_scan"}, args...)...)
}

func TestROS2Doctor(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t)
		startBridge(t)
		t.Cleanup(func() { _ = exec.Command("ros2", "daemon", "stop").Run() })
		startCLI(t, "topic list").Wait() // which leaves a daemon
		testenv.ExpectDiagnosis(t, "", `fault peers: no ROS peer found .* only /paddock_bridge`)

		startCLI(t, "topic echo --field header.frame_id /scan").Await("base_scan")
		startCLI(t, "topic pub /cmd_vel geometry_msgs/msg/TwistStamped").Await("publishing")
		startTF2Echo(t).Await("Translation")
		// It is a C++ node with a tf2 listener, as most of a stack is.
		startTF2Echo(t, "--ros-args", "-r", "tf2_echo:__node:=sound", "-p", "use_sim_time:=true").Await("Translation")
		testenv.ExpectDiagnosis(t, "", `ok topics: .*takes /clock, /scan, /tf, /tf_static`, `ok clocks: simulated time`)

		startTF2Echo(t, "--ros-args", "-r", "tf2_echo:__node:=mapper").Await("Translation")
		latched := startCLI(t, "topic echo --qos-durability transient_local /odom")
		faults := []string{`fault topics: /amcl_pose: /_ros2cli_\d+ publishes std_msgs/msg/String`}
		if os.Getenv("RMW_IMPLEMENTATION") == testenv.ZenohRMW {
			latched.Await("child_frame_id") // no QoS keeps it from matching
		} else {
			latched.Await("incompatible QoS")
			faults = append(faults, `fault topics: /odom: /_ros2cli_\d+ wants transient local, but /paddock_bridge offers volatile`)
		}
		text := startCLI(t, "topic pub -w 0 /amcl_pose std_msgs/msg/String")
		text.Await("publishing")
		const clocks = `fault clocks: these nodes .* not on simulated time: /mapper ->`
		testenv.ExpectDiagnosis(t, "", append(faults, clocks)...)
		latched.Stop(os.Interrupt)
		text.Stop(os.Interrupt)
		testenv.ExpectDiagnosis(t, "", clocks, `ok topics`)
	})
}
