// Package scenario_test runs simcore test on the shipped scenarios.
package scenario_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// TestMain doubles as a broken controller, which drives straight on whatever it sees. A "blind"
// one does so for ever, a "brief" one for a second, and a "late" one starts as slowly as a ROS stack.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "manage" {
		if err := manage(); err != nil {
			log.Fatal(err)
		}
		return
	}
	if os.Getenv("ROBOT_NAME") == "" || len(os.Args) != 2 || !slices.Contains([]string{"blind", "brief", "late"}, os.Args[1]) {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	conn, err := client.Dial(ctx, net.JoinHostPort(os.Getenv("SIM_HOST"), os.Getenv("SIM_PORT")), client.Options{})
	join := &simproto.Join{Name: os.Getenv("ROBOT_NAME"), ControlRate: 2}
	if os.Args[1] == "late" {
		join.IdleAfter = testenv.Timeout.Seconds()
	}
	if err == nil {
		_, err = conn.Join(ctx, join)
	}
	if os.Args[1] == "late" {
		time.Sleep(time.Second)
	}
	fmt.Println("driving blind")
	for steps := 0; err == nil && (os.Args[1] != "brief" || steps < 2); steps++ {
		_, err = conn.Step(ctx, &simproto.TwistCommand{Linear: 1})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shipped(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Root(), "examples", "scenarios", "*.yaml"))
	if err != nil || len(files) != 3 {
		t.Fatalf("the examples are %v: %v", files, err)
	}
	return files
}

// simcore runs in folder, and returns the exit status and both outputs.
func simcore(t *testing.T, folder string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var results, logs strings.Builder
	if args[0] == "test" {
		args = slices.Insert(args, 1, "--lockstep-deadline", testenv.Timeout.String())
	}
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t, "simcore"), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &results, &logs
	_ = cmd.Run() // the status says it
	return cmd.ProcessState.ExitCode(), results.String(), logs.String()
}

type run struct {
	Seconds float64
	Kept    string
	Checks  []struct {
		Check, Detail string
		Passed        bool
	}
}

func TestTheExamplesPassAndRepeatExactly(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	status, output, logs := simcore(t, folder, append([]string{"test", "--json", "--seeds", "1-2,1"}, shipped(t)...)...)
	var runs []run
	if err := json.Unmarshal([]byte(output), &runs); err != nil || status != 0 || len(runs) != 9 {
		t.Fatalf("exit status %d, %v\n%s%s", status, err, output, logs)
	}
	for i := 0; i < len(runs); i += 3 {
		if first, again := fmt.Sprint(runs[i]), fmt.Sprint(runs[i+2]); first != again || len(runs[i].Checks) < 3 {
			t.Errorf("one seed gave\n%s\nand then\n%s", first, again)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) != 0 {
		t.Errorf("runs that passed left %v behind", left)
	}
}

func TestABrokenControllerFailsThemAll(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	self, err := os.Executable()
	must(t, err)
	status, table, logs := simcore(t, folder, append([]string{"test", "--command", `"` + self + `" blind`, "--junit", "report.xml"}, shipped(t)...)...)
	for _, want := range []string{`0 of 3 runs passed`, `FAIL +picker +no collision +1, the first at 3\.\d\d s, at \(-5\.38, 4\.80\)`, `FAIL +courier +goal 1: shelf by 45 s +not reached`} {
		if status != 1 || !regexp.MustCompile(want).MatchString(table) {
			t.Fatalf("exit status %d; want %s in\n%s%s", status, want, table, logs)
		}
	}

	var report struct {
		Failures int `xml:"failures,attr"`
		Messages []struct {
			Message string `xml:"message,attr"`
		} `xml:"testsuite>testcase>failure"`
	}
	text, err := os.ReadFile(filepath.Join(folder, "report.xml"))
	must(t, err)
	must(t, xml.Unmarshal(text, &report))
	if want := strings.Count(table, "  FAIL"); report.Failures != want || len(report.Messages) != want {
		t.Errorf("the table has %d failures, and JUnit:\n%s", want, text)
	}

	kept, _ := filepath.Glob(filepath.Join(folder, "paddock-runs", "blocked-aisle-seed1-*"))
	if len(kept) != 1 {
		t.Fatalf("kept %v", kept)
	}
	if output, err := os.ReadFile(filepath.Join(kept[0], "1-picker.log")); string(output) != "driving blind\n" {
		t.Errorf("the controller's output is %q: %v", output, err)
	}
	if status, output, logs := simcore(t, kept[0], "replay", "--verify", "run.mcap"); status != 0 {
		t.Errorf("the kept recording does not verify: %s%s", output, logs)
	}
}

func TestWhatElseFailsARun(t *testing.T) {
	t.Parallel()
	const start = "version: 1\nduration: 20\nlockstep: true\nspeed: max\nworld: {zones: {keep_out: {min: [2, -9], max: [3, 9]}}}\nrobots:\n  r:\n    start: {x: 0, y: 0}\n"
	const navigates = "    command: simcore navigate\n    goals: [{x: 4, y: 0}]\n"
	for want, rest := range map[string]string{
		`its command ended with exit status 3`:              "    command: exit 3\n",
		`nobody joined under this name`:                     "",
		`never in keep_out +entered at .* \(1\.7\d, `:       navigates + "expect: {never_enter: [keep_out]}\n",
		`clearance of 2.5 m +[12]\.\d\d m at`:               navigates + "expect: {min_clearance: 2.5}\n",
		`block at 0 s +box "block_1" would overlap robot`:   "    command: simcore navigate\nevents: [{at: 0, block: {x: 0, y: 0}}]\n",
		`goal 1: \(4, 0\) by 2 s +not reached; ended 2\.\d`: "    command: simcore navigate\n    goals: [{x: 4, y: 0, by: 2}]\n",
		`goal 1: .* +not reached; ended 4\.00 m`:            navigates + "events: [{at: 0, lidar_off: true}]\n",
	} {
		folder, timeout := t.TempDir(), testenv.Timeout.String()
		if rest == "" {
			timeout = "50ms"
		}
		must(t, os.WriteFile(filepath.Join(folder, "s.yaml"), []byte(start+rest), 0o600))
		status, table, logs := simcore(t, folder, "test", "--port", "0", "--join-timeout", timeout, "s.yaml")
		if status != 1 || !regexp.MustCompile(`FAIL.*`+want).MatchString(table) {
			t.Errorf("exit status %d; want %s in\n%s%s", status, want, table, logs)
		}
	}
}
