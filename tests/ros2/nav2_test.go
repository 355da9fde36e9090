//go:build linux

package ros2

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// The tour goes up an aisle between crates, through a gap of 1 m, round a pillar, across the
// open floor and in among the shelves, whose braces the lidar misses.
var (
	tourStart = pose{0.8, 0, 1.57}
	tour      = []pose{
		{0.8, 3, 1.57}, {0.5, 6.3, 2.4}, {-3.4, 6.6, -2.4}, {-5.6, 4.2, -1.57}, {-4, 1.8, -1},
		{-2, -0.3, -0.5}, {1.2, -1.5, 0}, {3.8, -2.1, -1.57}, {3.7, -4, 3.14}, {0.5, -3.5, 0},
	}
)

func TestNav2ReachesTenGoals(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		robot := startNavigator(t, startWarehouse(t), "1", "nav2.launch.py", tourStart)
		for _, goal := range tour {
			robot.send(goal)
			robot.expectArrival()
		}
		robot.expectCleanRun()
	})
}

func TestTwoNav2RobotsPassEachOther(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		const west, east, lane = -3.5, 1.5, -2.5
		core := startPacedWarehouse(t)
		a := startNavigator(t, core, "1", "nav2.launch.py", pose{west, lane, 0})
		b := startNavigator(t, core, "2", "nav2.launch.py", pose{east, lane, 3.14})
		a.send(pose{east, lane, 0})
		b.send(pose{west, lane, 3.14})
		nearest := math.Inf(1)
		within(tripLimit, func() bool {
			nearest = min(nearest, a.truth().distance(b.truth().pose))
			return a.finished() && b.finished()
		})
		t.Logf("their centres came within %.2f m", nearest)
		for _, robot := range []*navigator{a, b} {
			robot.expectArrival()
			robot.expectCleanRun()
		}
	})
}

func TestNav2SteersRoundADroppedBox(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		const side = 0.6
		from, box, goal := pose{-3.5, -2.5, 0}, pose{-1.3, -2.5, 0}, pose{0.7, -2.5, 0}
		core := startWarehouse(t)
		robot := launchNavigator(t, core, "1", "nav2.launch.py", from, "robot_model:=turtlebot4")
		robot.send(goal) // before Nav2 is up, as a script would
		testenv.Eventually(t, "the robot to be under way", func() bool { return robot.truth().X > from.X+0.5 })
		if at := robot.truth(); math.Abs(at.Y-box.Y) > side/2 {
			t.Fatalf("at %v, the robot is not heading for the box's place", at.pose)
		}
		core.Call(http.MethodPut, "/api/v1/things/box", map[string]any{"x": box.X, "y": box.Y, "size": []float64{side, side, side}}, nil)
		swerve := 0.0
		within(tripLimit, func() bool {
			swerve = max(swerve, math.Abs(robot.truth().Y-box.Y))
			return robot.finished()
		})
		t.Logf("it swerved by %.2f m", swerve)
		robot.expectArrival()
		for costmap, layer := range map[string]string{"local_costmap": "voxel_layer", "global_costmap": "obstacle_layer"} { // Both clear along a miss.
			start(t, "1", "ros2", "param", "get", "--no-daemon", "--spin-time", "4", "/"+costmap+"/"+costmap, layer+".scan.inf_is_valid").Await("is: True")
		}
		robot.expectCleanRun()
	})
}

func TestPatrolNeedsNoHelp(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		robot := startNavigator(t, startWarehouse(t, "--patrol"), "1", "nav2.launch.py", tourStart)
		for reached := range 3 {
			if !within(tripLimit, func() bool { return robot.truth().GoalsReached > reached }) {
				t.Fatalf("the patrol stopped after %d goals, at %v", reached, robot.truth().pose)
			}
		}
		robot.expectCleanRun()
	})
}

func TestNav2ReachesGoalsOnSLAMsMap(t *testing.T) {
	underEachRMW(t, []string{"nav2_bringup", "slam_toolbox"}, func(t *testing.T) {
		robot := startNavigator(t, startPacedWarehouse(t), "1", "slam.launch.py", tourStart, "navigate:=true")
		for _, goal := range tour[:2] {
			robot.send(goal)
			robot.expectArrival()
		}
		robot.expectCleanRun()
	})
}

func TestLaunchFailsWithTheBridgeOrTheMap(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		startWarehouse(t)
		for file, bridge := range map[string]string{"bridge.launch.py": "true", "nav2.launch.py": "false"} {
			failed := launch(t, "1", file, "robot_model:=absent", "bridge:="+bridge)
			if status := failed.Wait(); status != 1 || !strings.Contains(failed.Output(), "absent") {
				t.Errorf("%s ended with status %d, want 1 and the model's name", file, status)
			}
		}
	})
}

// The room has a sill of 15 mm right across, and beyond it a ramp of 5 degrees up to a stage.
func TestNav2CrossesASillAndClimbsARamp(t *testing.T) {
	underEachRMW(t, needsNav2, func(t *testing.T) {
		room, err := os.ReadFile(filepath.Join(testenv.Root(), "examples/storeys/floor.obj"))
		must(t, err)
		const sill = "v 2.5 0 0.015\nv 2.7 0 0.015\nv 2.7 8 0.015\nv 2.5 8 0.015\nf -4 -3 -2 -1\n"
		path := filepath.Join(t.TempDir(), "room.obj")
		must(t, os.WriteFile(path, append(room, sill...), 0o600))
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		core := testenv.StartCore(t, "--port", "9001", "--speed", "auto", "--map", path, "--map-up", "z")
		robot := startNavigator(t, core, "1", "nav2.launch.py", pose{1, 6.5, 0})
		for _, leg := range []struct {
			goal pose
			z    float64
		}{{pose{10.5, 6.5, 0}, 0.35}, {pose{1.2, 6.5, 3.14}, 0}} {
			robot.send(leg.goal)
			if robot.expectArrival(); math.Abs(robot.truth().Z-leg.z) > 1e-6 {
				t.Errorf("it is %v m up, want %v", robot.truth().Z, leg.z)
			}
		}
		robot.expectCleanRun()
	})
}
