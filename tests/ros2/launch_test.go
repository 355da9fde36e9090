//go:build linux

package ros2

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

func TestTwoNamespacedStacksShareAGraph(t *testing.T) {
	underEachRMW(t, []string{"nav2_bringup", "slam_toolbox"}, func(t *testing.T) {
		t.Setenv("ROS_LOCALHOST_ONLY", "1") // where Humble's Cyclone DDS has few places for processes
		core := startPacedWarehouse(t)
		a := launchNamed(t, core, "1", "a", "nav2.launch.py", tourStart, "namespace:=a").awaitActive()
		b := launchNamed(t, core, "1", "b", "slam.launch.py", pose{-3.5, -2.5, 0}, "namespace:=/b", "navigate:=true").awaitActive()
		a.send(tour[0])
		b.send(pose{-1.5, -2.5, 0})
		for _, robot := range []*navigator{a, b} {
			robot.expectArrival()
			robot.expectCleanRun()
		}
		// A costmap that stayed on /scan would see nothing, and yet arrive.
		t.Setenv("CYCLONEDDS_URI", "<Discovery><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex></Discovery>")
		var topics *testenv.Process
		testenv.Eventually(t, "a tool to discover slam_toolbox's map in its namespace", func() bool {
			topics = start(t, "1", "ros2", "topic", "list", "--no-daemon", "--spin-time", "15")
			return topics.Wait() == 0 && strings.Contains(topics.Output(), "/b/map\n")
		})
		for topic := range strings.FieldsSeq(topics.Output()) {
			if slices.Contains([]string{"/scan", "/odom", "/map", "/tf", "/tf_static", "/cmd_vel"}, topic) {
				t.Errorf("%s lies outside the namespaces", topic)
			}
		}
	})
}

func TestCtrlCEndsALaunchCleanly(t *testing.T) {
	underEachRMW(t, nil, func(t *testing.T) {
		startWarehouse(t)
		bridge := launch(t, "1", "bridge.launch.py")
		bridge.Await("started the ROS 2 node")
		if err := syscall.Kill(-bridge.Cmd.Process.Pid, syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		if status := bridge.Wait(); status != 0 || strings.Contains(bridge.Output(), "ERROR") {
			t.Errorf("it ended with status %d, or an error", status)
		}
	})
}
