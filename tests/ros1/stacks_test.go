package ros1

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// stackPatience is for a drive across the warehouse, in real time.
const stackPatience = 5 * time.Minute

// isolateStack is isolate for the stacks of which Debian has no package.
func isolateStack(t *testing.T, rosPackage string) bool {
	if exec.Command("rospack", "find", rosPackage).Run() != nil {
		t.Skipf("needs a sourced ROS 1 environment with %s", rosPackage)
	}
	testenv.Shared(t, warehouse)
	return isolate(t)
}

const warehouse = "maps/aws-warehouse.glb"

// startWarehouse adds the flags in PADDOCK_PACE, such as "--speed 0.5" or "--lockstep".
func startWarehouse(t *testing.T) *testenv.Core {
	return testenv.StartCore(t, append(strings.Fields(os.Getenv("PADDOCK_PACE")), "--port", "9001", "--map", testenv.Shared(t, warehouse))...)
}

// startStack runs a launch file beside a robot at the origin.
func startStack(t *testing.T, bridgeFlags, launchFile string, launchArgs ...string) *testenv.Process {
	stack := start(t, "ROSCONSOLE_STDOUT_LINE_BUFFERED=1 rosbridge run --ros 1 --pose 0,0,0 "+bridgeFlags+" -- roslaunch --screen",
		append([]string{filepath.Join(testenv.Root(), "launch", "ros1", launchFile)}, launchArgs...)...)
	stack.Await("registered with")
	return stack
}

func await(t *testing.T, core *testenv.Core, what string, condition func() bool) {
	t.Helper()
	for began := time.Now(); !condition(); time.Sleep(time.Second / 4) {
		if time.Since(began) > stackPatience {
			t.Fatalf("waited in vain for %s: %+v", what, core.Robots())
		}
	}
}

// driveTo gives each goal once. The first comes before move_base has started.
func driveTo(t *testing.T, core *testenv.Core, goals ...string) {
	for i, goal := range goals {
		core.Call(http.MethodPut, "/api/v1/robots/robot_1/goal", goal, nil)
		await(t, core, goal, func() bool { return core.Robots()[0].GoalsReached > i })
		t.Logf("reached %s: %+v", goal, core.Robots()[0])
	}
	if collisions := core.Robots()[0].Collisions; collisions > 0 {
		t.Errorf("%d collisions", collisions)
	}
}

func expectSoundGraph(t *testing.T) {
	t.Helper()
	testenv.ExpectDiagnosis(t, doctorLine, `ok topics`, `ok clocks: simulated time`)
}

func TestMoveBaseReachesGoals(t *testing.T) {
	if !isolateStack(t, "move_base") {
		return
	}
	core := startWarehouse(t)
	startStack(t, "", "move_base.launch")
	driveTo(t, core, `{"x": 0.5, "y": -5, "theta": -1.57}`, `{"x": -3.5, "y": -3, "theta": 1.57}`, `{"x": 0, "y": 0, "theta": 0}`)
	expectSoundGraph(t)
}

func TestMoveBaseTakesAMapByARelativePath(t *testing.T) {
	if !isolateStack(t, "move_base") {
		return
	}
	core := startWarehouse(t)
	// As a shell's cd does. The test has its process to itself, though t.Chdir cannot know.
	folder := t.TempDir()
	if err := errors.Join(os.Chdir(folder), os.Setenv("PWD", folder)); err != nil {
		t.Fatal(err)
	}
	if start(t, "rosbridge map", "my maps").Wait() != 0 {
		t.Fatal("no map was saved")
	}
	startStack(t, "", "move_base.launch", "map:=my maps/map.yaml").Await(`Loading map from image ".*my maps/map.pgm"`)
	driveTo(t, core, `{"x": 0.5, "y": -2, "theta": -1.57}`)
}

// drive lets simulated seconds pass.
func drive(t *testing.T, core *testenv.Core, seconds float64) {
	now := func() float64 {
		var status struct{ Time float64 }
		core.Call(http.MethodGet, "/api/v1/status", nil, &status)
		return status.Time
	}
	end := now() + seconds
	await(t, core, "the end of the drive", func() bool { return now() >= end })
}

// judgeMap stops the robot, and compares the map and the pose with the true ones.
func judgeMap(t *testing.T, wander *testenv.Process) {
	expectSoundGraph(t)
	wander.Stop(os.Interrupt)
	start(t, "rosbridge fleet --ros 1 --namespace truth /clock:=clock /tf:=tf /tf_static:=tf_static")
	peer := startPeer(t, "slam")
	expectPass(t, peer)
	t.Log(peer.Output())
}

func TestGmappingMapsTheWarehouse(t *testing.T) {
	if !isolateStack(t, "gmapping") {
		return
	}
	core := startWarehouse(t)
	startStack(t, "--map-at-start", "gmapping.launch").Await("Registering First Scan")
	wander := start(t, "rosbridge wander --ros 1 --speed 0.8")
	drive(t, core, 60)
	judgeMap(t, wander)
}

// Cartographer aborts on a stamp that repeats or turns back, as the core's own do when it restarts.
func TestCartographerMapsTheWarehouseAcrossARestartOfTheCore(t *testing.T) {
	if !isolateStack(t, "cartographer_ros") {
		return
	}
	core := startWarehouse(t)
	stack := startStack(t, "--map-at-start", "cartographer.launch")
	stack.Await("Inserted submap")
	wander := start(t, "rosbridge wander --ros 1 --speed 0.8")
	drive(t, core, 20)
	core.Stop(os.Kill)
	core = startWarehouse(t)
	testenv.Eventually(t, "the robot to rejoin", func() bool { return len(core.Robots()) == 1 })
	drive(t, core, 40)
	judgeMap(t, wander)

	output := stack.Output()
	for _, sensor := range []string{"scan", "odom", "imu"} {
		if !strings.Contains(output, sensor+" rate:") {
			t.Errorf("Cartographer reports no rate of %s", sensor)
		}
	}
	if complaint := regexp.MustCompile(`.*(Check failed|Dropped \d+ earlier|Ignored subdivision|TF_).*`).FindString(output); complaint != "" || stack.Ended() {
		t.Errorf("the stack ended or complained: %s", complaint)
	}
}
