//go:build linux

package ros2

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// installShared puts the public descriptions on ROS's path, as building them would.
func installShared(t *testing.T) (folder string) {
	folder, prefix := testenv.Shared(t, "gazebo"), t.TempDir()
	index := filepath.Join(prefix, "share/ament_index/resource_index/packages")
	must(t, os.MkdirAll(index, 0o755))
	packages, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range packages {
		must(t, os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(prefix, "share", entry.Name())))
		must(t, os.WriteFile(filepath.Join(index, entry.Name()), nil, 0o644))
	}
	t.Setenv("AMENT_PREFIX_PATH", prefix+":"+os.Getenv("AMENT_PREFIX_PATH"))
	return folder
}

// edge is a transform that frames.py heard. A fixed one has no stamp.
type edge struct {
	Parent, Child string
	Stamp         int64
	Values        [7]float64
}

func driveAnArc(t *testing.T, domain, topic string, seconds float64) (heard []edge) {
	peer := start(t, domain, "/usr/bin/python3", "frames.py", topic, fmt.Sprint(seconds))
	must(t, json.Unmarshal([]byte(peer.Await(`heard (.*)\n`)[1]), &heard))
	return heard
}

// expectArc checks a robot that started at the origin and was told 0.2 m/s and 0.4 rad/s. Its axle may be off its origin.
func expectArc(t *testing.T, at pose, seconds, axle float64) {
	turned := at.Theta
	want := pose{X: axle + 0.5*math.Sin(turned) - axle*math.Cos(turned), Y: 0.5*(1-math.Cos(turned)) - axle*math.Sin(turned)}
	if math.Abs(turned-0.4*seconds) > 0.15 || at.distance(want) > 0.04 {
		t.Errorf("it ended at %v, want about %v, turned by %.1f", at, want, 0.4*seconds)
	}
}

func startEmptyWorld(t *testing.T, shared string) *testenv.Core {
	return testenv.StartCore(t, "--port", "9001", "--map", shared+"/nav2_minimal_tb3_sim/worlds/tb3_empty_world.sdf.xacro")
}

// The bridge's frames have a prefix, so that robot_state_publisher gives its own beside them, from the same joint states.
func TestFramesAreWhereRobotStatePublisherPutsThem(t *testing.T) {
	underEachRMW(t, []string{"xacro", "robot_state_publisher"}, func(t *testing.T) {
		shared := installShared(t)
		const lino, bcr = "linorobot2_description/urdf/robots/", "bcr_bot/urdf/bcr_bot.xacro two_d_lidar_enabled:=true camera_enabled:=true "
		for i, robot := range []struct {
			urdf, sdf string
			axle      float64
		}{
			{urdf: "nav2_minimal_tb3_sim/urdf/turtlebot3_waffle.urdf", sdf: "nav2_minimal_tb3_sim/urdf/gz_waffle.sdf.xacro"},
			{urdf: "nav2_minimal_tb3_sim/urdf/turtlebot3_waffle_gps.urdf", sdf: "nav2_minimal_tb3_sim/urdf/gz_waffle_gps.sdf.xacro"},
			{urdf: "nav2_minimal_tb4_description/urdf/standard/turtlebot4.urdf.xacro"},
			{urdf: bcr + "sim_gz:=true"}, {urdf: bcr + "sim_gazebo:=true"}, {urdf: "mir_description/urdf/mir.urdf.xacro"},
			{urdf: lino + "2wd.urdf.xacro"}, {urdf: lino + "4wd.urdf.xacro"}, {urdf: lino + "mecanum.urdf.xacro"},
			{urdf: lino + "turtlebot.urdf.xacro"}, {urdf: lino + "vattenkar.urdf.xacro", axle: 0.102},
		} {
			t.Run(filepath.Base(robot.urdf), func(t *testing.T) {
				core, domain, words := startEmptyWorld(t, shared), fmt.Sprint(i+1), strings.Fields(robot.urdf)
				words[0] = filepath.Join(shared, words[0])
				urdf, err := exec.Command("xacro", words...).Output()
				must(t, err)
				expanded := filepath.Join(t.TempDir(), "robot.urdf")
				must(t, os.WriteFile(expanded, urdf, 0o644))
				model := []string{"--model", words[0], "--xacro-arg", strings.Join(words[1:], " ")}
				if robot.sdf != "" {
					model = []string{"--model", filepath.Join(shared, robot.sdf), "--urdf", words[0]}
				}
				start(t, domain, "rosbridge", append(model, "--name", "a", "--pose", "0,0,0", "--frame-prefix", "ours")...).Await("joined the core")
				start(t, domain, filepath.Join(testenv.ROS2Prefix(t, "robot_state_publisher"), "lib/robot_state_publisher/robot_state_publisher"),
					expanded, "--ros-args", "-p", "use_sim_time:=true").Await("got segment|Robot initialized")
				expectSameFrames(t, driveAnArc(t, domain, "cmd_vel", 2), strings.Count(string(urdf), "<link ")-1)
				expectArc(t, groundTruth(core, "a").pose, 2, robot.axle)
			})
		}
	})
}

func expectSameFrames(t *testing.T, heard []edge, frames int) {
	type key struct {
		parent, child string
		stamp         int64
	}
	ours, compared := map[key]edge{}, map[string]bool{}
	for _, e := range heard {
		if child, isOurs := strings.CutPrefix(e.Child, "ours/"); isOurs {
			ours[key{strings.TrimPrefix(e.Parent, "ours/"), child, e.Stamp}] = e
		}
	}
	for _, theirs := range heard {
		our, found := ours[key{theirs.Parent, theirs.Child, theirs.Stamp}]
		if !found {
			continue
		}
		var apart, cosine float64
		for i := range 7 {
			if i < 3 {
				apart += math.Abs(our.Values[i] - theirs.Values[i])
			} else {
				cosine += our.Values[i] * theirs.Values[i]
			}
		}
		if compared[theirs.Child] = true; apart > 1e-6 || math.Abs(cosine) < 1-1e-10 {
			t.Fatalf("the bridge has %v, and robot_state_publisher %v", our, theirs)
		}
	}
	if len(compared) != frames {
		t.Errorf("%d frames were compared, and the URDF has %d below its root", len(compared), frames)
	}
}

// This is how a container runs. The stack waits on its own clock before it publishes the description.
func TestRunTakesTheRobotFromAStackOnTheWorldsClock(t *testing.T) {
	underEachRMW(t, []string{"xacro", "robot_state_publisher"}, func(t *testing.T) {
		testenv.ClockLibrary(t)
		shared := installShared(t)
		core := startEmptyWorld(t, shared)
		start(t, "1", "rosbridge", "run", "--stack-clock", "sim", "--name", "a", "--pose", "1,2,0", "--model", "robot_description", "--",
			"sh", "-c", `cd "$ROS_HOME" && sleep 1 && xacro "$0" > robot.urdf && exec ros2 run robot_state_publisher robot_state_publisher robot.urdf`,
			shared+"/linorobot2_description/urdf/robots/2wd.urdf.xacro").Await("joined the core.*model=linorobot2_2wd")
		if at := groundTruth(core, "a").pose; at != (pose{1, 2, 0}) {
			t.Errorf("it is at %v", at)
		}
	})
}

// bringUp runs testdata/bringup.launch.py, which starts its own core.
func bringUp(t *testing.T, from pose, args ...string) *navigator {
	t.Setenv("PATH", filepath.Dir(testenv.Binary(t, "simcore"))+":"+os.Getenv("PATH"))
	t.Setenv("BRIDGE_STACK_CLOCK", "")
	n := &navigator{t: t, core: testenv.CoreAt(t, "127.0.0.1:9001"), name: "a"}
	n.Process = launch(t, "1", "../tests/ros2/testdata/bringup.launch.py",
		append(args, "robot_name:=a", fmt.Sprint("x:=", from.X), fmt.Sprint("y:=", from.Y), fmt.Sprint("yaw:=", from.Theta))...)
	n.Await("joined the core")
	return n
}

func expectSoundFrames(t *testing.T) {
	doctor := start(t, "1", "rosbridge", "doctor")
	if doctor.Wait(); !strings.Contains(doctor.Output(), "each with one parent") {
		t.Errorf("the doctor says:\n%s", doctor.Output())
	}
}

// The tour winds between the nine pillars, in the map that Nav2 ships.
func TestNav2sOwnSandbox(t *testing.T) {
	underEachRMW(t, []string{"nav2_bringup", "xacro", "robot_state_publisher"}, func(t *testing.T) {
		sim := installShared(t) + "/nav2_minimal_tb3_sim/"
		maps, err := filepath.Glob(testenv.ROS2Prefix(t, "nav2_bringup") + "/share/nav2_bringup/maps/t*3_*.yaml")
		must(t, err)
		robot := bringUp(t, pose{-2, -0.5, 0}, "world:="+sim+"worlds/tb3_sandbox.sdf.xacro", "robot:="+sim+"urdf/gz_waffle.sdf.xacro",
			"topic_list:="+sim+"configs/turtlebot3_waffle_bridge.yaml", "description:="+sim+"urdf/turtlebot3_waffle.urdf", "map:="+maps[0]).awaitActive()
		for _, goal := range []pose{
			{-0.55, -0.55, 0}, {0.55, -0.55, 0}, {1.8, -0.5, 1.57}, {1.8, 0.55, 3.14}, {0.55, 0.55, 1.57},
			{0.55, 1.8, 3.14}, {-0.55, 1.8, -1.57}, {-0.55, 0.55, 3.14}, {-1.8, 0.55, -1.57}, {-0.55, -1.8, 0},
		} {
			robot.send(goal)
			robot.expectArrival()
		}
		robot.expectCleanRun()
		expectSoundFrames(t)
	})
}

// The robot comes from the stack's /robot_description, and the EKF has the transform from odom.
func TestABringUpWithAnEKFNavigates(t *testing.T) {
	underEachRMW(t, []string{"nav2_bringup", "xacro", "robot_state_publisher", "robot_localization"}, func(t *testing.T) {
		shared := installShared(t)
		robot := bringUp(t, tourStart, "ekf:=true", "world:="+shared+"/aws_robomaker_small_warehouse_world/worlds/small_warehouse/small_warehouse.world",
			"description:="+shared+"/linorobot2_description/urdf/robots/2wd.urdf.xacro").awaitActive()
		for _, goal := range []pose{{0.8, 2, 1.57}, {-2, -0.3, -0.5}, {1.2, -1.5, 0}} {
			robot.send(goal)
			robot.expectArrival()
		}
		robot.expectCleanRun()
		expectSoundFrames(t)
	})
}

func TestDiffDriveControllerDrivesByWheel(t *testing.T) {
	underEachRMW(t, []string{"xacro", "robot_state_publisher", "diff_drive_controller", "joint_state_broadcaster", "topic_based_ros2_control"}, func(t *testing.T) {
		robot := bringUp(t, pose{}, "wheels:=true", "world:="+installShared(t)+"/nav2_minimal_tb3_sim/worlds/tb3_empty_world.sdf.xacro", "description:=testdata/wheels.urdf.xacro")
		robot.Await(`activated \S*base`)
		var odometry pose
		for _, e := range driveAnArc(t, "1", "base/cmd_vel", 4) {
			if e.Parent == "odom" {
				odometry = pose{e.Values[0], e.Values[1], 2 * math.Atan2(e.Values[5], e.Values[6])}
			}
		}
		at := robot.truth().pose
		t.Logf("it is at %v, and the controller has %v", at, odometry)
		expectArc(t, at, 4, 0)
		if at.distance(odometry) > 0.05 || math.Abs(at.Theta-odometry.Theta) > 0.05 {
			t.Error("the controller's odometry is off")
		}
		expectSoundFrames(t)
	})
}
