//go:build linux

package ros2

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// longestScenario is the wall time that a test must have left to be worth starting.
const longestScenario = 5 * time.Minute

// underEachRMW runs the test in a network of its own under each RMW. They take turns,
// because Nav2 gives up a goal when it is short of processor time.
func underEachRMW(t *testing.T, packages []string, test func(t *testing.T)) {
	for _, rmw := range testenv.RMWs {
		t.Run(rmw, func(t *testing.T) {
			for _, name := range append([]string{rmw}, packages...) {
				testenv.ROS2Prefix(t, name)
			}
			if deadline, ok := t.Deadline(); ok && time.Until(deadline) < longestScenario {
				t.Skip("too little time is left: run go test with -timeout 1h")
			}
			t.Setenv("PATH", filepath.Dir(testenv.Binary(t, "rosbridge"))+":"+os.Getenv("PATH"))
			if !testenv.InNamespace(t) {
				return
			}
			testenv.UseRMW(t, rmw)
			t.Setenv("ROS_HOME", t.TempDir())
			t.Setenv("PYTHONUNBUFFERED", "1")
			test(t)
		})
	}
}

// startWarehouse starts a core on the bridge's default port, in the AWS warehouse. If BRIDGE_STACK_CLOCK
// gives the stacks its clock, it goes as fast as they keep up, unless args say otherwise.
func startWarehouse(t *testing.T, args ...string) *testenv.Core {
	if os.Getenv("BRIDGE_STACK_CLOCK") != "" && !slices.Contains(args, "--speed") && !slices.Contains(args, "--lockstep") {
		args = append(args, "--speed", "auto")
	}
	return testenv.StartCore(t, append(args, "--port", "9001", "--map", testenv.Shared(t, "maps/aws-warehouse.glb"))...)
}

// startPacedWarehouse is for more work than a small machine does in real time.
func startPacedWarehouse(t *testing.T) *testenv.Core {
	t.Setenv("BRIDGE_STACK_CLOCK", "sim")
	return startWarehouse(t)
}

// underRun has the domains that have a Zenoh router of their own. Each test is a process.
var underRun = map[string]bool{}

// start runs a ROS program in a domain. Its children end with the test too.
func start(t *testing.T, domain, program string, args ...string) *testenv.Process {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "ROS_DOMAIN_ID="+domain)
	if program == "rosbridge" && args[0] == "run" {
		underRun[domain] = true
	} else if number, _ := strconv.Atoi(domain); underRun[domain] { // as "rosbridge env" would; DDS ignores it
		cmd.Env = append(cmd.Env, fmt.Sprintf(`ZENOH_CONFIG_OVERRIDE=connect/endpoints=["tcp/127.0.0.1:%d"]`, 27447+number))
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	t.Cleanup(func() {
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
		}
	})
	process := testenv.Start(t, cmd)
	t.Cleanup(func() {
		keep(t, fmt.Sprintf("%s-%s-%d.log", filepath.Base(program), domain, cmd.Process.Pid), []byte(process.Output()))
	})
	return process
}

// launch runs a launch file, under "rosbridge run" if BRIDGE_STACK_CLOCK is set.
func launch(t *testing.T, domain, file string, args ...string) *testenv.Process {
	line := append([]string{"ros2", "launch", launchFile(file)}, args...)
	if os.Getenv("BRIDGE_STACK_CLOCK") != "" {
		testenv.ClockLibrary(t)
		line = append([]string{"rosbridge", "run", "--"}, line...)
	}
	return start(t, domain, line[0], line[1:]...)
}

func launchFile(name string) string { return filepath.Join(testenv.Root(), "launch", name) }

// keep saves a log or a picture in the folder that PADDOCK_KEEP names, if any.
func keep(t *testing.T, name string, data []byte) {
	if folder := os.Getenv("PADDOCK_KEEP"); folder != "" {
		if err := os.WriteFile(filepath.Join(folder, strings.ReplaceAll(t.Name(), "/", "-")+"-"+name), data, 0o644); err != nil {
			t.Error(err)
		}
	}
}

// within reports whether done became true before the limit. It polls slowly, to leave the CPU to the
// stack.
func within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
