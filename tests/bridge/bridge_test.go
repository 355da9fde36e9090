// Package bridge tests the real rosbridge against the real simcore. The tests in
// ros2_test.go add real ROS 2 programs, wherever a ROS 2 environment is sourced.
package bridge

import (
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// isolate moves the test to a network of its own, where the default port is free and
// DDS reaches nobody else. The test goes on only if it returns true.
func isolate(t *testing.T) bool {
	t.Parallel()
	return testenv.InNamespace(t)
}

func startCore(t *testing.T, args ...string) *testenv.Core {
	return testenv.StartCore(t, append(args, "--port", "9001")...)
}

// startBridge takes variables, as NAME=value, and then arguments.
func startBridge(t *testing.T, words ...string) *testenv.Process {
	cmd := exec.Command(testenv.Binary(t, "rosbridge"))
	cmd.Env = os.Environ()
	for len(words) > 0 && strings.Contains(words[0], "=") && words[0][0] != '-' {
		cmd.Env, words = append(cmd.Env, words[0]), words[1:]
	}
	cmd.Args = append(cmd.Args, words...)
	return testenv.Start(t, cmd)
}

func awaitRobot(t *testing.T, core *testenv.Core) (robot testenv.Robot) {
	t.Helper()
	testenv.Eventually(t, "one connected robot", func() bool {
		robots := core.Robots()
		if len(robots) == 1 {
			robot = robots[0]
		}
		return robot.Connected
	})
	return robot
}

func expectRefusal(t *testing.T, line, want string) {
	t.Helper()
	bridge := startBridge(t, strings.Fields(line)...)
	if status, output := bridge.Wait(), bridge.Output(); status != 1 || strings.Count(output, "\n") != 1 || !strings.Contains(output, want) {
		t.Errorf("%s: status %d and %q, want one line with %q", line, status, output, want)
	}
}

func TestBadSettingsGiveOneLineWithoutWaitingForACore(t *testing.T) {
	if !isolate(t) {
		return
	}
	for line, want := range map[string]string{
		"--posse 1,2,3":                     "-posse",
		"flete":                             `unexpected argument "flete"`,
		"--pose 1,2":                        "--pose",
		"ROBOT_POSE=1,NaN,0":                "ROBOT_POSE",
		"--pose 0,0,0 --spawn dock":         "drop one",
		"SIM_PORT=tcp://x":                  "SIM_PORT",
		"--port 70000":                      "--port",
		"SIM_HOST=localhost:9001":           "SIM_HOST",
		"ROS_DOMAIN_ID=seven":               "ROS_DOMAIN_ID",
		"ROS_DOMAIN_ID=233 fleet":           "ROS_DOMAIN_ID",
		"--clock-rate -1":                   "--clock-rate",
		"--control-rate NaN":                "--control-rate",
		"--idle-after 0s":                   "--idle-after",
		"--ros 3":                           "--ros",
		"--ros-args -r __ns:=a":             "leading slash",
		"--ros-args -p use_sim_time:=maybe": "use_sim_time",
		"--port 9002 fleet":                 `after "fleet"`,
		"map":                               "one folder",
	} {
		expectRefusal(t, line, want)
	}
}

func TestRefusalsByTheCoreGiveOneLine(t *testing.T) {
	if !isolate(t) {
		return
	}
	startCore(t, "--token", "secret")
	expectRefusal(t, "SIM_TOKEN=wrong", "SIM_TOKEN")
	expectRefusal(t, "SIM_TOKEN=secret --model hovercraft", "hovercraft")
	expectRefusal(t, "SIM_TOKEN=secret --spawn nowhere", "nowhere")
}

func TestOneRobotOutlastsRestartsOfBothPrograms(t *testing.T) {
	if !isolate(t) {
		return
	}
	// Compose passes a variable that is not set as an empty one.
	bridge := startBridge(t, "SIM_HOST=", "SIM_PORT=", "ROBOT_NAME=", "ROBOT_POSE=", "BRIDGE_WALL_CLOCK=", "BRIDGE_IDLE_AFTER=")
	bridge.Await("waiting for the core")
	core := startCore(t)
	robot := awaitRobot(t, core)
	expectSame := func(when string) {
		t.Helper()
		if got := awaitRobot(t, core); got.ID != robot.ID || got.Name != robot.Name || math.Hypot(got.X-robot.X, got.Y-robot.Y) > 1e-6 {
			t.Fatalf("%s the robot is %+v, want %+v", when, got, robot)
		}
	}
	bridge.Await("started the ROS 2 node")

	core.Stop(os.Kill)
	core = startCore(t, "--seed", "2")
	expectSame("after a restart of the core")
	if status := bridge.Stop(os.Interrupt); status != 0 {
		t.Errorf("the bridge stopped with status %d", status)
	}
	testenv.Eventually(t, "the robot to be parked", func() bool { return !core.Robots()[0].Connected })
	bridge = startBridge(t)
	expectSame("after a restart of the bridge")

	core.Call(http.MethodDelete, "/api/v1/robots/"+robot.Name, nil, nil)
	if bridge.Wait() != 1 || !strings.Contains(bridge.Output(), "the core removed "+robot.Name) {
		t.Error("the bridge did not report its robot's removal")
	}
}

func TestMapIsSavedAndNeverOverwrittenUnasked(t *testing.T) {
	if !isolate(t) {
		return
	}
	folder := filepath.Join(t.TempDir(), "cartes d'été")
	fetch := startBridge(t, "SIM_TOKEN=secret", "map", folder)
	fetch.Await("waiting for the core")
	core := startCore(t, "--token", "secret")
	core.Token = "secret"
	if fetch.Wait() != 0 {
		t.Fatal("no map")
	}
	for _, name := range []string{"map.yaml", "map.pgm"} {
		_, want := core.Try(http.MethodGet, "/api/v1/"+name, nil)
		if got, err := os.ReadFile(filepath.Join(folder, name)); err != nil || string(got) != want {
			t.Errorf("%s differs from the core's: %v", name, err)
		}
	}
	if startBridge(t, "SIM_TOKEN=secret", "map", folder).Wait() != 1 || startBridge(t, "SIM_TOKEN=secret", "map", "--force", folder).Wait() != 0 {
		t.Error("an existing map must be replaced with --force, and only then")
	}
}
