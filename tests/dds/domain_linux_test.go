package dds

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

func TestRunLeavesADomainToTheProgramsInIt(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		testenv.StartCore(t, "--port", "9001")
		testenv.StartCore(t, "--port", "9002")
		startPeer(t, v, "env", "ROS_DOMAIN_ID=1")
		// Both robots have the id 1.
		startBridge(t, "run --port 9001 --name a -- sleep 600").Await(`node".* domain=2`)
		startBridge(t, "run --port 9002 --name b -- sleep 600").Await(`node".* domain=3`)

		for line, want := range map[string]string{
			"env":                    "several bridges run here",
			"env --name b":           "'ROS_DOMAIN_ID=3'",
			"SIM_PORT=9001 env":      "'ROS_DOMAIN_ID=2'",
			"ROS_DOMAIN_ID=3 env":    "'ROBOT_NAME=b'",
			"env --name c":           `here has the robot "c"`,
			"health":                 "a is connected\nb is connected",
			"doctor --name b --json": "no ROS peer found in domain 3",
		} {
			startBridge(t, line).Await(want)
		}
	})
}

func TestAPresetDomainGivesACmdVelToOneRobot(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := testenv.StartCore(t, "--port", "9001")
	const started = "started the ROS 2 node"
	first := startBridge(t, "ROS_DOMAIN_ID=5 run --name a -- sleep 600")
	first.Await(started)
	for _, line := range []string{
		"ROS_DOMAIN_ID=5", "ROS_DOMAIN_ID=5 run -- echo ran", "ROS_DOMAIN_ID=5 --name a --port 9002",
		"ROS_DOMAIN_ID=5 --namespace b --remap cmd_vel:=/cmd_vel",
	} {
		second := startBridge(t, line)
		if second.Wait() != 1 || strings.Count(second.Output(), "\n") != 1 || !strings.Contains(second.Output(), `/cmd_vel in ROS domain 5 already drives the robot "a"`) {
			t.Errorf("%s was not refused in one line", line)
		}
	}
	if robots := core.Robots(); len(robots) != 1 {
		t.Errorf("refused robots have joined: %v", robots)
	}
	testenv.ExpectDiagnosis(t, "ROS_DOMAIN_ID=5", `fault peers: no ROS peer`, `note peers: ROS_DOMAIN_ID is set, and /cmd_vel in ROS domain 5 drives the robot "a"`)
	startBridge(t, "ROS_DOMAIN_ID=5 --namespace b").Await(started)

	// A successor may start before its predecessor has ended, or after it has crashed.
	second := startBridge(t, "ROS_DOMAIN_ID=5 --name a")
	second.Await("waiting for an earlier bridge to end")
	first.Stop(os.Interrupt)
	second.Await(started)
	second.Stop(os.Kill)
	slow := exec.Command(testenv.Binary(t, "rosbridge"), "run", "--", "sh", "-c", "trap 'echo stopping' TERM; echo ready; read -r _ || read -r _")
	slow.Env = append(slow.Environ(), "ROS_DOMAIN_ID=5")
	input := must(slow.StdinPipe())
	third := testenv.Start(t, slow)
	third.Await("ready")
	if err := slow.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	fourth := startBridge(t, "ROS_DOMAIN_ID=5")
	fourth.Await("waiting for an earlier bridge to end")
	_ = input.Close()
	fourth.Await(started)
	if err := fourth.Cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	fifth := startBridge(t, "ROS_DOMAIN_ID=5")
	fifth.Await("waiting for a suspended bridge")
	fourth.Stop(os.Kill)
	fifth.Await(started)
}
