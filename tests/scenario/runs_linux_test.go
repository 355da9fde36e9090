package scenario_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/internal/testenv"
)

const (
	flatOut     = "version: 1\nlockstep: true\nspeed: max\n"
	greenReport = `<testsuites tests="1" failures="0"><testsuite><testcase name="old"/></testsuite></testsuites>`
)

// folderWith makes a folder of files, which are executable if their names end in ".sh". SELF in
// their text stands for this test's program.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	folder := t.TempDir()
	for name, text := range files {
		mode := os.FileMode(0o600)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o700
		}
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.ReplaceAll(text, "SELF", self)), mode))
	}
	return folder
}

func oneRobot(duration int, command string) string {
	return fmt.Sprintf("%sduration: %d\nrobots:\n  r:\n    start: {x: 0, y: 0}\n    command: %s\n", flatOut, duration, command)
}

// junitFailures returns the messages of the failures in folder's report.xml.
func junitFailures(t *testing.T, folder string) string {
	t.Helper()
	var report struct {
		Failures []struct {
			Message string `xml:"message,attr"`
		} `xml:"testsuite>testcase>failure"`
	}
	text, err := os.ReadFile(filepath.Join(folder, "report.xml"))
	must(t, err)
	must(t, xml.Unmarshal(text, &report))
	var messages strings.Builder
	for _, failure := range report.Failures {
		fmt.Fprintln(&messages, failure.Message)
	}
	return messages.String()
}

func startTest(t *testing.T, folder string, args ...string) *testenv.Process {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t, "simcore"), append([]string{"test"}, args...)...)
	cmd.Dir, cmd.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	return testenv.Start(t, cmd)
}

// awaitWords waits until a file holds count words.
func awaitWords(t *testing.T, path string, count int) (words []string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(count, " words in ", path), func() bool {
		text, _ := os.ReadFile(path)
		words = strings.Fields(string(text))
		return len(words) == count
	})
	return words
}

func TestASlowStackDrivesForMostOfItsRun(t *testing.T) {
	t.Parallel()
	// The wall is 26 m off, so only a robot that drives for half the run meets it.
	folder := folderWith(t, map[string]string{"s.yaml": oneRobot(60, "[SELF, late]") + "  spare: {start: {x: -2, y: 0}, idle: true}\n"})
	if _, table, logs := simcore(t, folder, "test", "s.yaml"); !regexp.MustCompile(`FAIL +r +no collision`).MatchString(table) {
		t.Errorf("the robot did not get to the wall:\n%s%s", table, logs)
	}
}

func TestARunEndsWhenItsControllersGo(t *testing.T) {
	t.Parallel()
	for want, scenario := range map[string]string{
		`FAIL +r +controller +its connection ended at 1\.0\d s.*exit status 0.*driving blind`: oneRobot(86400, "[SELF, brief]"),
		`pass  s, seed 1: 3600\.0 simulated`:                                                  flatOut + "duration: 3600\nrobots: {r: {idle: true}}\n",
		`FAIL +something is checked`:                                                          flatOut + "duration: 1\nrobots: {r: {idle: true}}\nexpect: {no_collision: false}\n",
	} {
		if _, table, logs := simcore(t, folderWith(t, map[string]string{"s.yaml": scenario}), "test", "s.yaml"); !regexp.MustCompile(want).MatchString(table) {
			t.Errorf("want %s in\n%s%s", want, table, logs)
		}
	}
}

func TestAFailedCommandExplainsItself(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"[no_such_program]": "is not found on the PATH",
		"no_such_program":   "no_such_program: not found",
		"[./plain]":         "is not executable",
		"./plain":           "is not executable",
		"[./dos.sh]":        "Unix line endings",
		"./foreign.sh -v":   "bad interpreter",
		"./crash.sh":        "exit status 7; its last output: 3 | 4 | 5 | 6 | out of <memory>",
		"kill -SEGV $$":     "segmentation fault",
	} {
		folder := folderWith(t, map[string]string{
			"s.yaml": oneRobot(5, command), "plain": "#!/bin/sh\n", "dos.sh": "#!/bin/sh\r\n", "foreign.sh": "#!/no/such/python\n",
			"crash.sh": "#!/bin/sh\nseq 6; printf '\\033[31mout of\\t<memory>\\033[0m\\n'; exit 7\n",
		})
		status, table, _ := simcore(t, folder, "test", "--junit", "report.xml", "s.yaml")
		_, output, _ := simcore(t, folder, "test", "--json", "s.yaml")
		var runs []run
		must(t, json.Unmarshal([]byte(output), &runs))
		for _, report := range []string{table, junitFailures(t, folder), fmt.Sprint(runs)} {
			// Shells differ in whether they say "command not found".
			if status != 1 || !strings.Contains(strings.ReplaceAll(report, "command not", "not"), want) {
				t.Errorf("%s: exit status %d; want %q in\n%s", command, status, want, report)
			}
		}
	}
}

func TestASlipLeavesAFailingReportAndEveryScenario(t *testing.T) {
	t.Parallel()
	scenario := oneRobot(1, "simcore navigate")
	for line, want := range map[string]string{
		"test --junit report.xml --sedes 1 a.yaml":        "refused its command line",
		"test --warm-up soon --junit=report.xml a.yaml":   "refused its command line",
		"test --junti report.xml a.yaml":                  "refused its command line",
		"tset --junit report.xml a.yaml":                  "refused its command line",
		"test --junit report.xml --seeds x a.yaml":        "--seeds",
		"test a.yaml missing.yaml --junit report.xml":     "missing.yaml",
		"test --junit report.xml a.yaml bad.yaml":         "bad.yaml",
		"test --junit report.xml --map none.glb a.yaml":   "none.glb",
		"test --junit a.yaml bad.yaml":                    "",
		"test --junit a.yaml --sedes":                     "",
		"test --junit report.xml --help":                  "",
		"__complete test --junit report.xml a.yaml --see": "",
	} {
		folder := folderWith(t, map[string]string{"a.yaml": scenario, "bad.yaml": "duraton: 1\n", "report.xml": greenReport})
		simcore(t, folder, strings.Fields(line)...)
		if got := junitFailures(t, folder); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: the report's failures are %q, want %q", line, got, want)
		}
		if text, _ := os.ReadFile(filepath.Join(folder, "a.yaml")); string(text) != scenario {
			t.Errorf("%s: the scenario is now\n%s", line, text)
		}
	}
}

func TestAStreamGetsOneReport(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, map[string]string{"s.yaml": flatOut + "duration: 1\nrobots: {r: {idle: true}}\n"})
	status, _, report := simcore(t, folder, "test", "--junit", "/dev/stderr", "s.yaml")
	if status != 0 || strings.Count(report, "<testsuites") != 1 || strings.Contains(report, "<failure") {
		t.Errorf("exit status %d, and\n%s", status, report)
	}
}

// stubborn leaves two processes that ignore signals, one in a session of its own, and notes all ids.
const stubborn = `#!/bin/sh
echo starting
sh -c 'trap "" INT TERM HUP; echo $$ >> pids; exec sleep 600' &
(setsid sh -c 'trap "" INT TERM HUP; echo $$ >> pids; exec sleep 600' &)
echo $$ >> pids
exec sleep 600
`

func awaitGone(t *testing.T, pids []string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint("the end of the processes ", pids), func() bool {
		return !slices.ContainsFunc(pids, func(word string) bool {
			pid, _ := strconv.Atoi(word)
			return syscall.Kill(pid, 0) == nil
		})
	})
}

func TestASignalLeavesAFailingReportLogsAndNoProcess(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "setsid", "util-linux")
	signals := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL}
	// Under nohup, the programs would inherit that SIGHUP is ignored. A handler is not inherited.
	if ossignal.Ignored(syscall.SIGHUP) {
		ossignal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	var folders []string
	var tests []*testenv.Process
	for range signals { // side by side, since each waits for the stubborn processes
		folder := folderWith(t, map[string]string{"s.yaml": oneRobot(5, "./stack.sh"), "stack.sh": stubborn, "report.xml": greenReport})
		folders, tests = append(folders, folder), append(tests, startTest(t, folder, "--junit", "report.xml", "s.yaml"))
	}
	var pids []string
	for i, signal := range signals {
		pids = append(pids, awaitWords(t, filepath.Join(folders[i], "pids"), 3)...)
		must(t, syscall.Kill(-tests[i].Cmd.Process.Pid, signal)) // the whole group, as CI does
	}
	for i, signal := range signals {
		want := "interrupted"
		if signal == syscall.SIGKILL {
			want = "killed"
		}
		if status, got := tests[i].Wait(), junitFailures(t, folders[i]); status == 0 || !strings.Contains(got, want) {
			t.Errorf("%v: exit status %d, and the failures %q", signal, status, got)
		}
		if logs, _ := filepath.Glob(filepath.Join(folders[i], "paddock-runs", "*", "1-r.log")); len(logs) != 1 {
			t.Errorf("%v: kept the logs %v", signal, logs)
		}
	}
	awaitGone(t, pids)
}

func TestAKilledBridgeLeavesNoProcess(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "setsid", "util-linux")
	if !testenv.InNamespace(t) {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	cmd := exec.Command(testenv.Binary(t, "rosbridge"), "run", "--", "./stack.sh")
	cmd.Dir = folderWith(t, map[string]string{"stack.sh": stubborn})
	bridge := testenv.Start(t, cmd)
	pids := awaitWords(t, filepath.Join(cmd.Dir, "pids"), 3)
	bridge.Stop(os.Kill)
	awaitGone(t, pids)
}

func TestNoTwoStacksShareADomain(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	t.Setenv("ROS_DOMAIN_ID", "7")
	const stack = "echo $ROS_DOMAIN_ID >> domains; exec sleep 600"
	folder := folderWith(t, map[string]string{
		"one.yaml": oneRobot(5, stack), "two.yaml": oneRobot(5, stack) + "  other:\n    command: " + stack + "\n",
	})
	startTest(t, folder, "one.yaml")
	startTest(t, folder, "two.yaml")
	if domains := awaitWords(t, filepath.Join(folder, "domains"), 3); len(slices.Compact(slices.Sorted(slices.Values(domains)))) != 3 {
		t.Errorf("the domains are %v", domains)
	}
}

// selfSigned returns a certificate for a name, and its key, as one PEM file.
func selfSigned(t *testing.T, name string) string {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})) + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
}

func TestControllersReachACoreWithTLS(t *testing.T) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	folder := folderWith(t, map[string]string{
		"navigate.yaml": oneRobot(20, "simcore navigate") + "    goals: [{x: 2, y: 0}]\n",
		"bridge.yaml":   oneRobot(60, "rosbridge run -- rosbridge wander") + "expect: {no_collision: false, min_clearance: 0.001}\n",
		"local.pem":     selfSigned(t, "localhost"), "other.pem": selfSigned(t, "sim.invalid"),
	})
	status, table, logs := simcore(t, folder, "test", "--keep-all", "--tls-cert", "local.pem", "--tls-key", "local.pem", "navigate.yaml", "bridge.yaml")
	if !strings.Contains(table, "pass  navigate") || !strings.Contains(table, "bridge, seed 1: 60.0") || strings.Contains(table, " controller ") {
		t.Errorf("exit status %d\n%s%s", status, table, logs)
	}
	kept, _ := filepath.Glob(filepath.Join(folder, "paddock-runs", "*", "trusted.pem"))
	for _, path := range kept {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "PRIVATE KEY") {
			t.Errorf("%s holds the key", path)
		}
	}
	status, _, logs = simcore(t, folder, "test", "--tls-cert", "other.pem", "--tls-key", "other.pem", "navigate.yaml")
	if status != 1 || !strings.Contains(logs, "not valid for 127.0.0.1") {
		t.Errorf("exit status %d: %s", status, logs)
	}
}
