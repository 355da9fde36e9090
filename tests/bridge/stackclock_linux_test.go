package bridge

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/internal/testenv"
)

func runOnStackClock(t *testing.T, rosbridge string, line ...string) *testenv.Process {
	return testenv.Start(t, exec.Command(rosbridge, append([]string{"run", "--stack-clock", "sim", "--"}, line...)...))
}

func TestAStacksSleepsFollowTheWorld(t *testing.T) {
	testenv.ClockLibrary(t)
	if !isolate(t) {
		return
	}
	core := startCore(t)
	core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": true}, nil)
	stack := runOnStackClock(t, testenv.Binary(t, "rosbridge"), "sh", "-c",
		`trap 'sleep 0.1; exit 7' TERM; echo from $(date +%s); sleep 0.2; echo woke; sleep 600; echo to $(date +%s); sleep 9999 & wait`)
	from, _ := strconv.Atoi(stack.Await(`from (\d+)`)[1])
	core.Call(http.MethodPost, "/api/v1/time/step", map[string]int{"ticks": 10}, nil)
	time.Sleep(time.Second)
	if strings.Contains(stack.Output(), "woke") {
		t.Error("a sleep of 0.2 s ended after 0.1 simulated seconds")
	}
	core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": false, "speed": 200}, nil)
	to, _ := strconv.Atoi(stack.Await(`to (\d+)`)[1])
	var status struct{ Time float64 }
	core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": true}, &status)
	const lead = 6 // seconds, by which the stack's clock may be ahead at that speed
	if to-from < 600 || status.Time < 600-lead {
		t.Errorf("ten minutes took %d s on the stack's clock, and %v s in the world", to-from, status.Time)
	}
	if status := stack.Stop(syscall.SIGTERM); status != 7 {
		t.Errorf("it ended with status %d, as if its clock had stayed paused", status)
	}
}

func TestRunSaysWhyAStackStaysInWallTime(t *testing.T) {
	library := testenv.ClockLibrary(t)
	if !isolate(t) {
		return
	}
	startCore(t)
	install := func(libraryText []byte) string {
		program, err := os.ReadFile(testenv.Binary(t, "rosbridge"))
		folder := t.TempDir()
		if err != nil || os.WriteFile(filepath.Join(folder, "rosbridge"), program, 0o755) != nil ||
			libraryText != nil && os.WriteFile(filepath.Join(folder, filepath.Base(library)), libraryText, 0o644) != nil {
			t.Fatal("cannot copy the bridge")
		}
		return filepath.Join(folder, "rosbridge")
	}
	whole := testenv.Binary(t, "rosbridge")
	for _, c := range []struct{ rosbridge, command, want string }{
		{install(nil), "true", "libpaddock-clock.so is missing from"},
		{install([]byte("text")), "true", "libpaddock-clock.so does not load"},
		{whole, testenv.Binary(t, "simcore"), "simcore is linked statically"},
		{whole, whole, ""},
		{whole, "true", ""},
	} {
		stack := runOnStackClock(t, c.rosbridge, c.command, "--help")
		if status, said := stack.Wait(), stack.Output(); status != 0 || !strings.Contains(said, c.want) || strings.Contains(said, "level=WARN") != (c.want != "") {
			t.Errorf("%s: status %d, want %q in\n%s", c.command, status, c.want, said)
		}
	}
}

func TestAutoSlowsTheWorldForACrowdedStack(t *testing.T) {
	testenv.ClockLibrary(t)
	testenv.Program(t, "taskset", "util-linux")
	if !isolate(t) {
		return
	}
	core := startCore(t, "--speed", "auto")
	// Four shells share one CPU core, and spin until a file appears.
	stop := filepath.Join(t.TempDir(), "stop")
	stack := runOnStackClock(t, testenv.Binary(t, "rosbridge"), "bash", "-c",
		`cpu=$(taskset -cp $$ | grep -o '[0-9]*$'); for i in 1 2 3 4; do taskset -c $cpu bash -c 'until [[ -e $0 ]]; do :; done' "$0" & done; wait; echo done; sleep 9999`, stop)
	core.Await(`slowing the world.*robot=robot_1`)
	if err := os.WriteFile(stop, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	stack.Await("done\n")
	testenv.Eventually(t, "real time again", func() bool {
		var status struct{ Slowed any }
		core.Call(http.MethodGet, "/api/v1/status", nil, &status)
		return status.Slowed == nil
	})
}

func TestCtrlCEndsAStackInAPausedWorld(t *testing.T) {
	testenv.ClockLibrary(t)
	python := testenv.Program(t, "python3", "python3")
	if !isolate(t) {
		return
	}
	startCore(t).Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": true}, nil)
	cmd := exec.Command(python, "-c", "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) >> 8)",
		testenv.Binary(t, "rosbridge"), "run", "--stack-clock", "sim", "--", "sh", "-c", `trap 'sleep 0.1; exit 7' INT; echo ready; while :; do sleep 9; done`)
	keys, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	terminal := testenv.Start(t, cmd)
	terminal.Await("ready")
	testenv.Eventually(t, "the stack to end", func() bool {
		_, _ = keys.Write([]byte("\x03")) // it fails once the stack has ended
		time.Sleep(time.Second)
		return terminal.Ended()
	})
	if status := terminal.Wait(); status != 7 {
		t.Errorf("it ended with status %d", status)
	}
}
