//go:build linux

package ros2

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"paddock/internal/testenv"
)

func writeTemp(t *testing.T, name string, text []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

func worldWith(t *testing.T, keys string) string {
	return writeTemp(t, "world.yaml", []byte("version: 1\n"+keys))
}

// nav2Parameters returns the launch argument for the stock ones, with values set at paths of keys.
func nav2Parameters(t *testing.T, changes map[string]any) string {
	text, err := os.ReadFile(filepath.Join(testenv.ROS2Prefix(t, "nav2_bringup"), "share/nav2_bringup/params/nav2_params.yaml"))
	must(t, err)
	var all map[string]any
	must(t, yaml.Unmarshal(text, &all))
	for path, value := range changes {
		keys, at := strings.Split(path, "."), all
		for _, key := range keys[:len(keys)-1] {
			at = at[key].(map[string]any)
		}
		at[keys[len(keys)-1]] = value
	}
	// Nav2 tells 1.0 from 1, which a second encoding would not keep apart.
	text, err = yaml.Marshal(withPoints(all))
	must(t, err)
	return "params_file:=" + writeTemp(t, "nav2.yaml", text)
}

func withPoints(value any) any {
	switch v := value.(type) {
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(v, 'f', 12, 64)}
	case map[string]any:
		for key := range v {
			v[key] = withPoints(v[key])
		}
	case []any:
		for i := range v {
			v[i] = withPoints(v[i])
		}
	}
	return value
}

func TestNav2SteersRoundAPalletThatOnlyTheDepthCameraSees(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		// The lidar is 0.2 m up.
		core := startWarehouse(t, "--world", worldWith(t, `obstacles: {pallet: {x: -1, y: -2.5, size: [1.2, 0.8], height: 0.144}}
models: {default: {sensors: [{preset: d435, width: 212, height: 120, rate: 5, mount: {x: 0.2, z: 0.35}}]}}`))
		changes := map[string]any{}
		for _, name := range []string{"local_costmap", "global_costmap"} {
			layer := map[string]string{"local_costmap": "voxel_layer", "global_costmap": "obstacle_layer"}[name]
			changes[fmt.Sprintf("%s.%[1]s.ros__parameters.plugins", name)] = map[string][]any{
				"local_costmap": {layer, "depth_layer", "inflation_layer"}, "global_costmap": {"static_layer", layer, "depth_layer", "inflation_layer"},
			}[name]
			// A layer of its own, or the lidar's beams above the pallet would clear it.
			changes[fmt.Sprintf("%s.%[1]s.ros__parameters.depth_layer", name)] = map[string]any{
				"plugin": "nav2_costmap_2d::ObstacleLayer", "observation_sources": "depth",
				"depth": map[string]any{"topic": "/camera/depth/points", "data_type": "PointCloud2", "min_obstacle_height": 0.05, "max_obstacle_height": 0.5},
			}
		}
		robot := startNavigator(t, core, "1", "nav2.launch.py", pose{-3.7, -2.5, 0}, nav2Parameters(t, changes))
		robot.send(pose{1.3, -2.5, 0})
		swerve := 0.0
		within(tripLimit, func() bool {
			swerve = max(swerve, math.Abs(robot.truth().Y+2.5))
			return robot.finished()
		})
		t.Logf("it swerved by %.2f m", swerve)
		robot.expectArrival()
		robot.expectCleanRun()
	})
}

func TestNav2sDockingServerDocksAndCharges(t *testing.T) {
	underEachRMW(t, []string{"nav2_bringup", "opennav_docking"}, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		core := startWarehouse(t, "--world", worldWith(t, "docks: {home: {x: -1, y: -2.5}}\nmodels: {default: {sensors: [{kind: battery, charge: 0.5}, {kind: dock}]}}"))
		robot := startNavigator(t, core, "1", "nav2.launch.py", pose{-3.5, -2, 0},
			nav2Parameters(t, map[string]any{"docking_server.ros__parameters.simple_charging_dock.use_battery_status": true}))
		// It is told a pose that is 18 cm off, so only the detector can bring it onto the dock.
		action := start(t, "1", "ros2", "action", "send_goal", "/dock_robot", "nav2_msgs/action/DockRobot",
			"{use_dock_id: false, dock_type: simple_charging_dock, dock_pose: {header: {frame_id: map}, pose: {position: {x: -1.1, y: -2.35}}}}")
		if !within(2*tripLimit, action.Ended) || !strings.Contains(action.Output(), "success: true") {
			t.Fatalf("it ended at %v", robot.truth().pose)
		}
		var first, later struct {
			Charge float64
			Dock   string
		}
		core.Call(http.MethodGet, "/api/v1/robots/"+robot.name, nil, &first)
		if !within(tripLimit, func() bool {
			core.Call(http.MethodGet, "/api/v1/robots/"+robot.name, nil, &later)
			return later.Dock == "home" && later.Charge > first.Charge+0.001
		}) {
			t.Errorf("after %+v it has %+v", first, later)
		}
		t.Logf("it stopped %.3f m from the dock's pose", robot.truth().distance(pose{-1, -2.5, 0}))
		robot.expectCleanRun()
	})
}

func TestKISSICPFollowsALoopAndGainsByDeskewing(t *testing.T) {
	underEachRMW(t, []string{"kiss_icp"}, func(t *testing.T) {
		core := testenv.StartCore(t, "--port", "9001", "--world", worldWith(t, "models: {default: {drive: {max_speed: 2}, lidars: [{preset: vlp16}]}}"))
		start(t, "1", "rosbridge", "--name", "ada", "--pose", "-10,-2.2,0").Await("joined the core")
		core.Call(http.MethodPatch, "/api/v1/time", `{"paused": true}`, nil)
		for name, deskew := range map[string]bool{"deskewed": true, "skewed": false} {
			start(t, "1", filepath.Join(testenv.ROS2Prefix(t, "kiss_icp"), "lib/kiss_icp/kiss_icp_node"), "--ros-args", "-r", "__ns:=/"+name, "-r", "pointcloud_topic:=/points",
				"-p", fmt.Sprint("data.deskew:=", deskew), "-p", "publish_odom_tf:=false", "-p", "publish_debug_clouds:=false")
		}
		driver := start(t, "1", "/usr/bin/python3", "loop.py", "deskewed", "skewed")
		within(10*tripLimit, driver.Ended)
		errors := func(name string) (mean, most float64) {
			_, err := fmt.Sscan(driver.Await("error " + name + ` (.*)\n`)[1], &mean, &most)
			must(t, err)
			t.Logf("%s, it is %.3f m off on average, and at most %.3f m", name, mean, most)
			return mean, most
		}
		with, most := errors("deskewed")
		if without, _ := errors("skewed"); most > 0.5 || with >= without {
			t.Fail()
		}
	})
}
