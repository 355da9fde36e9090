// Package simuro_test runs simcore simuro as users do.
package simuro_test

import (
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

type report struct {
	Matches []struct {
		Note    string
		Entries []struct {
			Name, Side   string
			Score        int
			Won, Forfeit bool
		}
	}
}

func simuro(t *testing.T, args ...string) *exec.Cmd {
	return exec.Command(testenv.Binary(t, "simcore"), append([]string{"simuro", "--port", "0"}, args...)...)
}

// series plays at maximum speed, and returns the results and the log.
func series(t *testing.T, args ...string) (report, string) {
	t.Helper()
	var log bytes.Buffer
	cmd := simuro(t, append([]string{"--speed", "max", "--json"}, args...)...)
	cmd.Stderr = &log
	output, err := cmd.Output()
	var r report
	if err != nil || json.Unmarshal(output, &r) != nil {
		t.Fatalf("%v\n%s%s", err, output, &log)
	}
	return r, log.String()
}

// strategy answers every call with what answer returns, unless that is nil.
func strategy(t *testing.T, answer func(method byte) []byte) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	go func() {
		request := make([]byte, 1024)
		for {
			_, from, err := conn.ReadFrom(request)
			if err != nil {
				return
			}
			if payload := answer(request[23] >> 3); payload != nil {
				_, _ = conn.WriteTo(slices.Concat(request[:20], []byte{1, byte(len(payload)), 0}, payload), from)
			}
		}
	}()
	return conn.LocalAddr().String()
}

func TestWholeMatchesSwapSides(t *testing.T) {
	r, _ := series(t, "--blue", "builtin", "--yellow", "builtin", "--matches", "2")
	first, second := r.Matches[0].Entries, r.Matches[1].Entries
	if first[0].Name == first[1].Name || first[0].Name != second[1].Name || second[1].Side != "yellow" {
		t.Errorf("the sides did not swap: %+v", r)
	}
	if first[0].Score+first[1].Score == 0 {
		t.Errorf("nobody scored: %+v", r)
	}
}

func TestFailingStrategyIsNamedAndForfeitsEachMatch(t *testing.T) {
	for want, instruction := range map[string][]byte{
		"no reply to GetInstruction within 1s": nil,
		"wheels for 1 robots instead of 5":     {0x0a, 0},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			address := strategy(t, func(method byte) []byte {
				return [][]byte{1: {}, 2: []byte("\x0a\x08\x0a\x06蓝队"), 3: instruction, 4: []byte("\x0a\x0a" + strings.Repeat("\x0a\x00", 5))}[method]
			})
			r, log := series(t, "--blue", address, "--yellow", "builtin", "--timeout", "1s", "--matches", "2")
			for i, match := range r.Matches {
				if lost := match.Entries[i]; lost.Name != "蓝队" || !lost.Forfeit || !match.Entries[1-i].Won || !strings.Contains(match.Note, want) {
					t.Errorf("match %d: %+v", i+1, match)
				}
			}
			if len(r.Matches) != 2 || !strings.Contains(log, "forfeits\" team=蓝队") {
				t.Errorf("%d matches, with the log\n%s", len(r.Matches), log)
			}
		})
	}
}

func TestMistakesGetOneLine(t *testing.T) {
	silent := strategy(t, func(byte) []byte { return nil })
	for args, want := range map[string]string{
		"--blue 20000":                      "--blue: address 20000: missing port in address: give HOST:PORT or builtin",
		"--yellow 127.0.0.1:":               "--yellow: ",
		"--command-delay 33":                "--command-delay: 33 is out of range: give 0 to 32",
		"--half-ticks 0":                    "--half-ticks: ",
		"--timeout 0s":                      "--timeout: ",
		"builtin":                           `unexpected argument "builtin"`,
		"--timeout 60ms --yellow " + silent: "--yellow " + silent + ": no reply to GetTeamInfo within 60ms: start the strategy first",
	} {
		output, err := simuro(t, strings.Fields("--blue builtin --yellow builtin "+args)...).CombinedOutput()
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		if err == nil || !strings.HasPrefix(lines[len(lines)-1], "simcore: "+want) {
			t.Errorf("%s: %v: %s", args, err, output)
		}
	}
}

func TestInterruptEndsAMatchCleanly(t *testing.T) {
	process := testenv.Start(t, simuro(t, "--blue", "builtin", "--yellow", "builtin"))
	process.Await("match begins")
	if status := process.Stop(os.Interrupt); status != 0 || strings.Contains(process.Output(), "forfeit") {
		t.Errorf("exit status %d", status)
	}
}

func TestAnInterruptedSeriesIsNoSuccess(t *testing.T) {
	process := testenv.Start(t, simuro(t, "--blue", "builtin", "--yellow", "builtin", "--matches", "2"))
	process.Await("match begins")
	if status := process.Stop(os.Interrupt); status != 1 || !strings.Contains(process.Output(), "interrupted") {
		t.Errorf("exit status %d", status)
	}
}

func TestRealStrategiesFinishAWholeMatch(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("SIMURO_AGENTS"))
	if len(folders) != 2 {
		t.Skip("set SIMURO_AGENTS to two folders, each V5PyAgent with a team's files laid over it: see docs/simuro.md")
	}
	args := []string{"--timeout", "30s"}
	for i, flag := range []string{"--blue", "--yellow"} {
		probe, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		address := probe.LocalAddr().String()
		probe.Close()
		_, port, _ := net.SplitHostPort(address)
		agent := exec.Command("python3", "start.py", port)
		agent.Dir = folders[i]
		process := testenv.Start(t, agent)
		t.Cleanup(func() { process.Stop(os.Kill) }) // it may have inherited an ignored SIGINT
		args = append(args, flag, address)
	}
	r, _ := series(t, args...)
	t.Logf("%+v", r)
	if entries := r.Matches[0].Entries; entries[0].Forfeit || entries[1].Forfeit || entries[0].Score+entries[1].Score == 0 {
		t.Error("the match must run to its end, with goals")
	}
}
