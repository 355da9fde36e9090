package core_test

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
	"paddock/proto/client"
)

func simcore(t *testing.T, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), testenv.Binary(t, "simcore"), args...)
}

func decodeOutput(t *testing.T, cmd *exec.Cmd, into any) {
	t.Helper()
	var logs strings.Builder
	cmd.Stderr = &logs
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &logs)
	}
	must(t, json.Unmarshal(output, into))
}

func TestEachMistakeGivesOneClearLine(t *testing.T) {
	t.Parallel()
	damaged := filepath.Join(t.TempDir(), "cut.glb")
	must(t, os.WriteFile(damaged, []byte("glTF\x02\x00\x00\x00\xff\xff\x00\x00\x10\x00\x00\x00JSON{"), 0o600))
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	_, busyPort, _ := net.SplitHostPort(busy.Addr().String())

	for want, args := range map[string][]string{
		"nowhere.glb":          {"--map", "nowhere.glb"},
		"cut.glb":              {"--map", damaged},
		"nowhere.yaml":         {"--world", "nowhere.yaml"},
		"choose another --por": {"--port", busyPort},
		"is no port":           {"--port", "70000"},
		"did you mean --map?":  {"--mpa", "x"},
		`--demo is "many"`:     {"--demo", "many"},
		`--speed: "fast"`:      {"--speed", "fast"},
		"turtlebot4":           {"--model", "turtlebot5"},
		`argument "bnech"`:     {"bnech"},
		"the port in --port":   {"--listen", "127.0.0.1:9005"},
		`options after "map"`:  {"map", "info"},
		"--tls-key":            {"--tls-cert", "a.pem"},
	} {
		cmd := simcore(t, append([]string{"--port", "0"}, args...)...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || strings.Count(string(output), "\n") != 1 || !strings.Contains(string(output), want) {
			t.Errorf("%v exits with %d and says:\n%s", args, cmd.ProcessState.ExitCode(), output)
		}
	}
}

func TestSignalsStopItCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a program signals")
	}
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		core := testenv.StartCore(t, "--demo", "5")
		start := core.Robots()
		testenv.Eventually(t, "the demo robots to move", func() bool { return core.Robots()[4].X != start[4].X })
		socket := join(t, core, "", 0)
		nextScan(t, socket)
		status := core.Stop(signal)
		var err error
		for err == nil {
			_, _, err = socket.ReadMessage()
		}
		if status != 0 || !strings.Contains(err.Error(), "the core is stopping") {
			t.Errorf("%v: exit status %d; the client saw %v", signal, status, err)
		}
	}
}

func TestTheTokenGuardsEveryRouteButHealth(t *testing.T) {
	t.Parallel()
	const token = "correct horse"
	core := testenv.StartCore(t, "--token", token)
	core.Call(http.MethodGet, "/healthz", nil, nil)
	for _, path := range []string{"/", "/metrics", "/api/v1/robots", "/v1/stream", "/healthz/../api/v1/robots", "/anything"} {
		if status, _ := core.Try(http.MethodGet, path, nil); status != http.StatusUnauthorized {
			t.Errorf("%s answers %d with no token", path, status)
		}
	}
	if _, err := client.Dial(t.Context(), core.Address, client.Options{Token: "wrong"}); !errors.Is(err, client.ErrToken) {
		t.Errorf("a wrong token: %v", err)
	}
	conn, err := client.Dial(t.Context(), core.Address, client.Options{Token: token})
	must(t, err)
	conn.Close()
	nextScan(t, join(t, core, "token=correct+horse", 0))
	core.Token = token
	if len(core.Robots()) != 1 || strings.Contains(core.Output(), "horse") {
		t.Errorf("robots %v; the log:\n%s", core.Robots(), core.Output())
	}
}

func TestTheLoadGenerator(t *testing.T) {
	t.Parallel()
	core := testenv.StartCore(t)
	var result struct {
		RealTimeFactor float64 `json:"real_time_factor"`
		DelayP99       float64 `json:"delay_p99"`
		Packets, Scans int
	}
	decodeOutput(t, simcore(t, "bench", "load", "--core", core.Address, "--robots", "7", "--connections", "3", "--seconds", "2", "--json"), &result)
	if result.RealTimeFactor <= 0 || result.DelayP99 <= 0 || result.Scans < 7 || result.Packets < 5*result.Scans {
		t.Errorf("%+v", result)
	}
	testenv.Eventually(t, "its robots to leave", func() bool { return len(core.Robots()) == 0 })
}

func TestTimeFromTheCommandLine(t *testing.T) {
	t.Parallel()
	core := testenv.StartCore(t, "--demo", "1")
	for _, test := range []struct{ verb, argument, want string }{
		{"pause", "", "paused, speed 1,"},
		{"reset", "--to-zero", "0.00 s, paused"},
		{"step", "25", "0.25 s, paused"},
		{"reset", "", "0.25 s, paused"},
		{"speed", "slow", `simcore: the core refuses: "slow" is not a speed`},
		{"speed", "max", "speed max"},
		{"resume", "", "running"},
		{"status", "--json", `"paused":false`},
	} {
		args := strings.Fields("time " + test.verb + " --core " + core.Address + " " + test.argument)
		if output, _ := simcore(t, args...).CombinedOutput(); !strings.Contains(string(output), test.want) {
			t.Errorf("%v prints %q, want %q", args, output, test.want)
		}
	}
}
