package bridge

import (
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

func TestANewStartGetsItsPoseAndARestartedContainerItsRobot(t *testing.T) {
	if !isolate(t) {
		return
	}
	world := filepath.Join(t.TempDir(), "world.yaml")
	if err := os.WriteFile(world, []byte("version: 1\nplaces:\n  dock: {x: 0, y: -1}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	core := startCore(t, "--world", world)
	var bridge *testenv.Process
	stop := func() {
		if bridge != nil {
			bridge.Stop(os.Interrupt)
			testenv.Eventually(t, "the robot to be parked", func() bool { return !core.Robots()[0].Connected })
		}
	}
	restart := func(inContainer bool, args ...string) {
		stop()
		cmd := exec.Command(testenv.Binary(t, "rosbridge"), args...)
		if inContainer {
			cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
		}
		bridge = testenv.Start(t, cmd)
		bridge.Await("started the ROS 2 node")
	}
	// expect then moves the robot away, as driving would.
	expect := func(when string, x, y float64) {
		t.Helper()
		robot := awaitRobot(t, core)
		if math.Hypot(robot.X-x, robot.Y-y) > 1e-6 {
			t.Fatalf("%s the robot is at %v, %v, want %v, %v", when, robot.X, robot.Y, x, y)
		}
		core.Call(http.MethodPut, "/api/v1/robots/"+robot.Name+"/pose", map[string]float64{"x": 0, "y": 1}, nil)
	}

	restart(false, "--pose", "0,0,0")
	expect("at first", 0, 0)
	restart(false, "--pose", "0,0,0")
	expect("after a new start", 0, 0)
	restart(false, "--spawn", "dock")
	expect("after a new start at a place", 0, -1)
	core.Call(http.MethodPost, "/api/v1/reset", struct{}{}, nil)
	expect("after a reset", 0, -1)
	restart(false)
	expect("after a new start that asks for no place", 0, 1)
	restart(true, "--pose", "0.5,0,0")
	expect("in a new container", 0.5, 0)
	restart(true, "--pose", "0.5,0,0")
	expect("after a restart of the container", 0, 1)

	core.Stop(os.Kill)
	core = startCore(t, "--world", world)
	awaitRobot(t, core)
	core.Call(http.MethodPut, "/api/v1/robots/robot_1/pose", map[string]float64{"x": 0, "y": 1}, nil)
	restart(true, "--pose", "0.5,0,0")
	expect("after restarts of the core and the container", 0, 1)

	stop()
	expectRefusal(t, "--spawn nowhere", "nowhere")
	if robots := core.Robots(); len(robots) != 1 || robots[0].Y != 1 {
		t.Errorf("after a refusal the robots are %+v", robots)
	}
}
