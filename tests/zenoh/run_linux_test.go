package zenoh

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

// listening returns the namespace's listening TCP sockets, as "ADDRESS:PORT" in the kernel's hexadecimal.
func listening(t *testing.T) (sockets []string) {
	for _, table := range []string{"tcp", "tcp6"} {
		text, err := os.ReadFile("/proc/self/net/" + table)
		if err != nil && table == "tcp" {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?m)^ *\d+: (\S+) \S+ 0A `).FindAllStringSubmatch(string(text), -1) {
			sockets = append(sockets, match[1])
		}
	}
	slices.Sort(sockets)
	return sockets
}

func awaitMotion(t *testing.T, core *testenv.Core, count int) {
	t.Helper()
	testenv.Eventually(t, "the robots to join", func() bool { return len(core.Robots()) == count })
	before := core.Robots()
	for i := range before {
		testenv.Eventually(t, before[i].Name+" to move", func() bool { return core.Robots()[i].X != before[i].X })
	}
}

func TestRunGivesEachRobotARouterOnLoopback(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := startCore(t)
	before := listening(t)
	// The first is a container's first process, and its stack starts the stock router too.
	cmd := command("rosbridge", `ZENOH_CONFIG_OVERRIDE=metadata="secret" run --name a -- sh -c`, `echo "<$ZENOH_CONFIG_OVERRIDE>"; rmw_zenohd & exec rosbridge wander`)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	a := testenv.Start(t, cmd)
	a.Await(`(?s)<metadata="secret";.*ready`)
	b := startBridge(t, "run --name b -- rosbridge wander")
	awaitMotion(t, core, 2)
	sockets := listening(t)
	if len(sockets) != len(before)+3 || slices.ContainsFunc(sockets, func(s string) bool { return !strings.HasPrefix(s, "0100007F:") }) {
		t.Errorf("these sockets listen: %v", sockets)
	}

	env := startBridge(t, "env --name a")
	if env.Wait() != 0 || !strings.Contains(env.Output(), `ZENOH_CONFIG_OVERRIDE=connect/endpoints=["tcp/127.0.0.1:27448"]`) || strings.Contains(env.Output(), "secret") {
		t.Errorf("env gives %s", env.Output())
	}
	testenv.ExpectDiagnosis(t, "RMW_IMPLEMENTATION= --name b", `ok peers: /paddock_bridge and 1 other node in domain 2, at the Zenoh router localhost:27449`,
		`ok topics`)

	a.Stop(syscall.SIGTERM)
	b.Stop(os.Kill)
	testenv.Eventually(t, "the routers to end", func() bool { return slices.Equal(listening(t), before) })
}

func TestRobotsOfOneDomainShareARouterAndReplaceIt(t *testing.T) {
	if !isolate(t) {
		return
	}
	// This router tells its process id.
	prefix := t.TempDir()
	script := filepath.Join(prefix, "lib", "rmw_zenoh_cpp", "rmw_zenohd")
	if err := errors.Join(os.MkdirAll(filepath.Dir(script), 0o755), os.WriteFile(script, []byte("#!/bin/sh\necho \"router $$\"\nexec rmw_zenohd\n"), 0o755)); err != nil {
		t.Fatal(err)
	}
	core, settings := startCore(t), "ROS_DOMAIN_ID=9 AMENT_PREFIX_PATH="+prefix
	a := startBridge(t, settings+" run --name a --namespace a -- sleep 600")
	a.Await("started the ROS 2 node")
	b := startBridge(t, settings+" run --name b --namespace b -- rosbridge wander")
	b.Await("sharing the Zenoh router")
	a.Stop(os.Interrupt)
	router, _ := strconv.Atoi(b.Await(`router (\d+)\n(?s:.*)connected to the Zenoh router`)[1])
	if err := syscall.Kill(router, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	b.Await(`(?s)router \d+\n.*router \d+\n.*connected to the Zenoh router.*connected to the Zenoh router`)
	x := core.Robots()[1].X
	testenv.Eventually(t, "the robot to move", func() bool { return core.Robots()[1].X != x })
}

func TestRunNeedsNoRouterProgramOnlyIfARouterIsChosen(t *testing.T) {
	if !isolate(t) {
		return
	}
	bare := "PATH=" + filepath.Dir(testenv.Binary(t, "rosbridge"))
	if run := startBridge(t, bare+" run -- rosbridge wander"); run.Wait() != 1 || !strings.Contains(run.Output(), "rmw_zenohd is missing") {
		t.Error("a missing router must be named before any waiting")
	}
	core := startCore(t)
	testenv.StartZenohRouter(t, stockRouter)
	startBridge(t, bare+` ZENOH_CONFIG_OVERRIDE=connect/endpoints=["tcp/localhost:7447"] run --name a -- rosbridge wander`)
	startBridge(t, bare+" run --name b --open-discovery -- rosbridge wander")
	awaitMotion(t, core, 2)
}

func TestRunStartsARouterInAShellThatHasAnEarlierRobotsVariables(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := startCore(t)
	first := startBridge(t, "run --name a -- sleep 600")
	first.Await("started the ROS 2 node")
	env := startBridge(t, "env")
	env.Wait()
	first.Stop(os.Interrupt)
	testenv.Start(t, exec.Command("sh", "-c", env.Output()+"unset ROS_DOMAIN_ID; exec rosbridge run --name b -- rosbridge wander")).Await("started a Zenoh router")
	awaitMotion(t, core, 1)
}
