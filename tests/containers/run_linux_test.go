package containers

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

func startScript(t *testing.T, script string, variables ...string) *testenv.Process {
	return testenv.Start(t, rosbridge(t, append(variables, "run", "--", "sh", "-c", script)...))
}

func TestRunExportsTheRobotAndEndsWithItsCommand(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := startCore(t, "--demo", "101")
	const show = `echo "<$ROBOT_ID $ROBOT_NAME $ROS_DOMAIN_ID $ROS_AUTOMATIC_DISCOVERY_RANGE $ROS_LOCALHOST_ONLY>"; exit 42`
	// Each run resumes the robot that the one before has left.
	for variables, want := range map[string]string{
		"ROS_DISTRO=jazzy ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET": "<102 robot_102 1 LOCALHOST >",
		"ROS_DISTRO=humble ROS_LOCALHOST_ONLY=0":                "<102 robot_102 1 LOCALHOST 1>",
		"ROS_DOMAIN_ID=0":                                       "<102 robot_102 0 LOCALHOST 1>",
		"BRIDGE_OPEN_DISCOVERY=true":                            "<102 robot_102 1  >",
	} {
		run := startScript(t, show, strings.Fields(variables)...)
		if status := run.Wait(); status != 42 || !strings.Contains(run.Output(), want) {
			t.Errorf("%s: status %d and %q, want 42 and %s", variables, status, run.Output(), want)
		}
		testenv.Eventually(t, "the robot to be parked", func() bool { return len(fleet(core)) == 0 })
	}
	if status := startScript(t, "kill -KILL $$").Wait(); status != 128+9 {
		t.Errorf("a killed command gave status %d", status)
	}
}

func TestRunAsFirstProcessForwardsSignalsAndReapsOrphans(t *testing.T) {
	if !isolate(t) {
		return
	}
	startCore(t)
	cmd := rosbridge(t, "run", "--", "sh", "-c", `
		trap 'echo got HUP' HUP
		trap 'echo got INT; "$0" health' INT
		trap 'exit 7' TERM
		orphan=$(sleep 0.1 >/dev/null & echo $!)
		while kill -0 "$orphan" 2>/dev/null; do sleep 0.05; done # a zombie would still answer
		echo reaped
		while :; do sleep 0.05; done`, testenv.Binary(t, "rosbridge"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	run := testenv.Start(t, cmd)
	run.Await("reaped")
	check(t, cmd.Process.Signal(syscall.SIGHUP))
	run.Await("got HUP")
	check(t, cmd.Process.Signal(syscall.SIGINT))
	run.Await("got INT\nrobot_1 is connected") // the bridge stays for as long as the command does
	if status := run.Stop(syscall.SIGTERM); status != 7 {
		t.Errorf("status %d, want the command's", status)
	}
}

func TestRunEndsItsCommandWhenTheRobotIsDeleted(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := startCore(t)
	run := startScript(t, `trap 'echo asked to stop; exit' TERM; echo ready; while :; do sleep 0.05; done`)
	run.Await("ready")
	core.Call(http.MethodDelete, "/api/v1/robots/robot_1", nil, nil)
	if status := run.Wait(); status != 1 {
		t.Errorf("status %d", status)
	}
	run.Await(`(?s)asked to stop.*the core removed robot_1`)
}

func TestHealthAndEnvFollowTheConnection(t *testing.T) {
	if !isolate(t) {
		return
	}
	awaitAnswer := func(cmd func() *exec.Cmd, status int, want string) {
		t.Helper()
		eventuallySlow(t, fmt.Sprintf("%s to say %q", cmd(), want), func() bool {
			ask := cmd()
			text, _ := ask.CombinedOutput()
			return ask.ProcessState.ExitCode() == status && strings.Contains(string(text), want)
		})
	}
	bridgeHealth := func() *exec.Cmd { return rosbridge(t, "health") }
	coreHealth := func() *exec.Cmd { return exec.Command(testenv.Binary(t, "simcore"), "health") }
	awaitAnswer(bridgeHealth, 1, "no bridge answers")
	awaitAnswer(coreHealth, 1, "no core answers")

	const name = `Zoë's $(robot) 1`
	run := startScript(t, "exec sleep 600", "ROBOT_NAME="+name)
	awaitAnswer(bridgeHealth, 1, "waiting for the core")
	core := startCore(t)
	awaitAnswer(coreHealth, 0, "running")
	awaitAnswer(bridgeHealth, 0, name+" is connected")
	shell := exec.Command("sh", "-c", `eval "$("$0" env)"; echo "$ROBOT_NAME, $ROS_DOMAIN_ID"`, testenv.Binary(t, "rosbridge"))
	if got := output(t, shell); got != name+", 1\n" {
		t.Errorf("a shell got %q", got)
	}

	core.Stop(os.Kill)
	awaitAnswer(bridgeHealth, 1, "waiting for the core")
	startCore(t)
	awaitAnswer(bridgeHealth, 0, name+" is connected")
	if run.Ended() {
		t.Error("the command did not outlive the core")
	}
}

func TestEnvFollowsARobotThatARestartedCoreRenames(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := startCore(t)
	cmd := rosbridge(t, "run", "--", "sh", "-c", "echo ready; exec sleep 600")
	testenv.Start(t, cmd).Await("ready")
	// While it sleeps, a newcomer takes its name and id in a new core.
	check(t, cmd.Process.Signal(syscall.SIGSTOP))
	core.Stop(os.Kill)
	startCore(t)
	testenv.Start(t, rosbridge(t, "--name", "robot_1")).Await("joined the core")
	check(t, cmd.Process.Signal(syscall.SIGCONT))
	testenv.Eventually(t, "the new name and id, in the old domain", func() bool {
		shell := exec.Command("sh", "-c", `eval "$("$0" env)"; echo "$ROBOT_NAME $ROBOT_ID $ROS_DOMAIN_ID"`, testenv.Binary(t, "rosbridge"))
		return output(t, shell) == "robot_2 2 1\n"
	})
}

func TestRunPassesOnTheSettingsThatLaunchFilesAskAbout(t *testing.T) {
	if !isolate(t) {
		return
	}
	startCore(t)
	const show = `echo "<$ROBOT_MODEL $BRIDGE_FINITE_MISSES $BRIDGE_MAP_AT_START>"`
	run := testenv.Start(t, rosbridge(t, "ROBOT_MODEL=default", "run", "--model", "turtlebot4", "--finite-misses", "--", "sh", "-c", show))
	run.Await("<turtlebot4 true >")
}

func TestBadSettingsGiveOneLineWithoutWaitingForACore(t *testing.T) {
	if !isolate(t) {
		return
	}
	for line, want := range map[string]string{
		"run":                           "give a command",
		"run -- no-such-program":        `cannot run "no-such-program"`,
		"run --pose 1 -- true":          "--pose",
		"BRIDGE_SHARE=a,2b run -- true": "BRIDGE_SHARE",
		"run --radio-range -1 -- true":  "--radio-range",
		"wander --speed NaN":            "--speed",
	} {
		run := testenv.Start(t, rosbridge(t, strings.Fields(line)...))
		if status, text := run.Wait(), run.Output(); status != 1 || strings.Count(text, "\n") != 1 || !strings.Contains(text, want) {
			t.Errorf("%s: status %d and %q, want one line with %q", line, status, text, want)
		}
	}
}

func TestRunTakesTheArgumentsOfPaddocksLaunchFiles(t *testing.T) {
	if !isolate(t) {
		return
	}
	startCore(t)
	folder := t.TempDir()
	ros2, foreign := filepath.Join(folder, "ros2"), filepath.Join(folder, "nav2.launch.py")
	const show = "#!/bin/sh\n" + `echo "<$ROBOT_NAME $ROBOT_MODEL $BRIDGE_NAMESPACE $BRIDGE_FINITE_MISSES $BRIDGE_MAP_AT_START $BRIDGE_WALL_CLOCK>"`
	check(t, os.WriteFile(ros2, []byte(show), 0o700))
	ours := func(name string) string { return filepath.Join(testenv.Root(), "launch", name) }
	for want, line := range map[string][]string{
		"<a turtlebot4 /n   true>": {ours("nav2.launch.py"), "robot_name:=a", "robot_model:=turtlebot4", "namespace:=n", "use_sim_time:=False"},
		"<b    true >":             {ours("slam.launch.py"), "robot_name:=b"},
		"<c   true  >":             {ours("nav2.launch.py"), "robot_name:=c", "finite_misses:=true"},
		`<robot_\d+     >`:         {foreign, "robot_name:=d"},
		`finite_misses is "maybe"`: {ours("bridge.launch.py"), "finite_misses:=maybe"},
	} {
		run := testenv.Start(t, rosbridge(t, append([]string{"run", "--", ros2, "launch"}, line...)...))
		run.Await(want)
		run.Wait()
	}
}
