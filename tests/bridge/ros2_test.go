package bridge

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// withROS2 runs the test in a network of its own under each RMW.
func withROS2(t *testing.T, test func(t *testing.T)) {
	if _, err := exec.LookPath("ros2"); err != nil {
		t.Skip("needs a sourced ROS 2 environment")
	}
	for _, rmw := range testenv.RMWs {
		t.Run(rmw, func(t *testing.T) {
			testenv.ROS2Prefix(t, rmw)
			if isolate(t) {
				testenv.UseRMW(t, rmw)
				test(t)
			}
		})
	}
}

func startROS(t *testing.T, program string, args ...string) *testenv.Process {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "PYTHONUNBUFFERED=1", "ROS_HOME="+t.TempDir(),
		"PATH="+filepath.Dir(testenv.Binary(t, "rosbridge"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return testenv.Start(t, cmd)
}

func startCLI(t *testing.T, line string, more ...string) *testenv.Process {
	return startROS(t, "ros2", append(strings.Fields(line), more...)...)
}

// expectCLI runs a command that ends by itself.
func expectCLI(t *testing.T, line string, want ...string) {
	t.Helper()
	cli := startCLI(t, line+" --no-daemon --spin-time 2")
	cli.Wait()
	for _, text := range want {
		if !strings.Contains(cli.Output(), text) || warned(cli) {
			t.Errorf("ros2 %s lacks %q, or has a warning", line, text)
		}
	}
}

// warned overlooks a warning that Zenoh's peers give about each other, also with no bridge.
func warned(p *testenv.Process) bool {
	return strings.Count(p.Output(), "WARN") > strings.Count(p.Output(), "Scouting delay elapsed")
}

func startPeer(t *testing.T, args ...string) *testenv.Process {
	return startROS(t, "/usr/bin/python3", append([]string{"peer.py"}, args...)...)
}

func expectPass(t *testing.T, peer *testenv.Process) {
	t.Helper()
	if peer.Wait() != 0 || warned(peer) {
		t.Fatal("the peer failed, or warned")
	}
}

func TestROS2CommandLine(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		core := startCore(t)
		startBridge(t)
		before := awaitRobot(t, core)
		t.Cleanup(func() { _ = exec.Command("ros2", "daemon", "stop").Run() }) // hz and pub may start one
		expectCLI(t, "node list", "/paddock_bridge")
		expectCLI(t, "node info /paddock_bridge", "/cmd_vel: geometry_msgs/msg/Twist", "/scan: sensor_msgs/msg/LaserScan")
		expectCLI(t, "param dump /paddock_bridge", "use_sim_time: true")
		expectCLI(t, "param describe /paddock_bridge use_sim_time", "Type: boolean", "Read only: true")
		expectCLI(t, "param set /paddock_bridge use_sim_time false", "see --wall-clock")
		expectCLI(t, "topic list", strings.Fields("/scan /imu/data /odom /tf /tf_static /clock /robot_description /joint_states /ground_truth /collision /diagnostics")...)
		expectCLI(t, "topic info -v /clock", "Publisher count: 1", "Node name: paddock_bridge", "RELIABLE")
		expectCLI(t, "topic echo --once /scan", "frame_id: base_scan")
		startCLI(t, "topic hz /scan").Await(`average rate: \d`)
		startTF2Echo(t).Await(`Translation: \[-?0.000, -?0.000, 0.200\]`)
		startCLI(t, "topic pub -r 10 /cmd_vel geometry_msgs/msg/Twist", "{angular: {z: 1}}")
		testenv.Eventually(t, "the robot to turn", func() bool { return core.Robots()[0].Theta != before.Theta })
	})
}

func TestROS2Topics(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t)
		startBridge(t)
		expectPass(t, startPeer(t, "topics"))
	})
}

func TestROS2OtherModels(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t)
		for model, check := range map[string]string{"default_vlp16": "points", "omni": "sideways"} {
			bridge := startBridge(t, "--name", model, "--model", model)
			expectPass(t, startPeer(t, check))
			bridge.Stop(os.Interrupt)
		}
	})
}

func TestROS2SeesNoJumpWhenTheCoreRestarts(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		core := startCore(t)
		startBridge(t)
		peer := startPeer(t, "restart")
		peer.Await("driving")
		core.Stop(os.Kill)
		startCore(t)
		expectPass(t, peer)
	})
}

func TestROS2Lockstep(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t, "--lockstep")
		startBridge(t, "--idle-after", "30s")
		expectPass(t, startPeer(t, "lockstep"))
	})
}

func TestROS2GoalAndInitialPose(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		core := startCore(t)
		startBridge(t)
		robot := awaitRobot(t, core)
		core.Call(http.MethodPut, "/api/v1/robots/1/goal", map[string]float64{"x": robot.X + 0.5, "y": robot.Y}, nil)
		expectPass(t, startPeer(t, "goal"))
	})
}

func TestROS2LaunchRefusesAnArgumentThatRunOverrules(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t)
		for name, status := range map[string]int{"a": 0, "b": 1} {
			run := startROS(t, testenv.Binary(t, "rosbridge"), "run", "--name", "a", "--", "ros2", "launch",
				filepath.Join(testenv.Root(), "launch", "bridge.launch.py"), "robot_name:="+name, "finite_misses:=True", "namespace:=n", "use_sim_time:=false")
			if run.Wait() != status || strings.Contains(run.Output(), "ROBOT_NAME=b") != (status == 1) {
				t.Errorf("robot_name:=%s: want status %d", name, status)
			}
		}
	})
}

func TestROS2NamespacesShareOneClock(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t)
		startBridge(t, "--name", "a", "--frame-prefix", "a", "--ros-args", "-r", "__ns:=/a", "-r", "scan:=laser")
		startCLI(t, "launch "+filepath.Join(testenv.Root(), "launch", "bridge.launch.py"), "robot_name:=b", "namespace:=b").Await("started the ROS 2 node")
		expectCLI(t, "topic list", "/a/laser", "/a/cmd_vel", "/b/scan", "/b/tf_static")
		expectCLI(t, "topic info /clock", "Publisher count: 1")
		expectCLI(t, "topic echo --once /a/odom", "child_frame_id: a/base_footprint")
	})
}

func TestROS2FleetView(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t, "--demo", "5")
		startBridge(t, "fleet")
		expectPass(t, startPeer(t, "view", filepath.Join(testenv.Root(), "launch", "fleet.rviz")))
		expectPass(t, startPeer(t, "fleet"))
	})
}

func TestROS2RobotView(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		startCore(t, "--patrol")
		startBridge(t)
		// The stack publishes the first three, and the default model has no 3D lidar.
		expectPass(t, startPeer(t, "view", filepath.Join(testenv.Root(), "launch", "robot.rviz"), "/map", "/local_costmap/costmap", "/plan", "/points"))
	})
}

func TestROS2HearsOfARideInALift(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		world := filepath.Join(t.TempDir(), "world.yaml")
		text := fmt.Sprintf("version: 1\nlevels: [{map: &m {file: %q, up: z}, height: 0}, {map: *m, height: 3}]\nlifts: {goods: {x: 10.5, y: 2, theta: 180deg, levels: [0, 1], speed: 5}}",
			filepath.Join(testenv.Root(), "examples/storeys/floor.obj"))
		if err := os.WriteFile(world, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		core := startCore(t, "--world", world)
		startBridge(t, "--pose", "10.5,2,0,0")
		level := startCLI(t, "topic echo --no-daemon --qos-durability transient_local --qos-reliability reliable /level std_msgs/msg/Int32")
		initial := startCLI(t, "topic echo --no-daemon /initialpose geometry_msgs/msg/PoseWithCovarianceStamped")
		level.Await("data: 0")
		initial.Await("x: 10.5")
		core.Call(http.MethodPost, "/api/v1/lifts/goods/calls", map[string]int{"level": 1}, nil)
		level.Await("data: 1")
		initial.Await("(?s)x: 10.5.*x: 10.5")
		startCLI(t, "topic echo --no-daemon --once /ground_truth nav_msgs/msg/Odometry").Await(`z: 3\.0`)

		// On the ramp the transform from odom has the tilt.
		core.Call(http.MethodPut, "/api/v1/robots/1/pose", map[string]float64{"x": 6, "y": 6.5, "theta": 0}, nil)
		startCLI(t, "run tf2_ros tf2_echo odom base_footprint").Await(`RPY \(degree\) \[-?0\.000, -5\.00`)
	})
}
