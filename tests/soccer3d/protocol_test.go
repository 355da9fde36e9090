//go:build mujoco

package soccer3d

import (
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

func TestActionDelayOfEachLoop(t *testing.T) {
	for flag, delay := range map[string]int{"--sync": 2, "--no-realtime": 2, "--sequential": 1} {
		s := start(t, flag)
		agent := s.join("T1 Blue 1")
		previous := values(t, agent.read(), "now")[0]
		agent.send("(beam 2.5 0 0)")
		for frame := 1; frame <= 4; frame++ {
			text := agent.read()
			agent.send("")
			now, beamed := values(t, text, "now")[0], values(t, text, "p")[1] < 1
			if beamed != (frame >= delay) || math.Abs(now-previous-0.02) > 1e-9 || strings.Contains(text, "(See ") != (int(math.Round(now*50))%2 == 0) {
				t.Errorf("%s: %d frames after the one at %v: %s", flag, frame, previous, text)
			}
			previous = now
		}
		if status := s.Stop(os.Interrupt); status != 0 {
			t.Errorf("exit status %d after an interrupt", status)
		}
		if left, _ := os.ReadDir(s.Cmd.Dir); len(left) > 0 {
			t.Errorf("the server left %v behind", left)
		}
	}
}

func TestTheGuidesCommandLines(t *testing.T) {
	for flags, spawn := range map[string]string{
		"-a localhost -p 0 -m 0 -b T1 -r -v":                   "(p -3.0 21.0 ",
		"--host 127.0.0.1 -c 0 -m 0 -b hl_adult -s":            "(p -3.0 6.5 ",
		"--aport=0 --mport=0 -b fifa -f hl_adult_2014 -S":      "(p -3.0 5.0 ",
		"-c 0 -m 0 --rules ssim_2025 --dialect guide --render": "(p -3.0 37.0 0.673))(GYR (n torso) ",
	} {
		s := startExactly(t, append(strings.Fields(flags), "--port", "0")...)
		if frame := s.join("T1 Blue 1").read(); !strings.Contains(frame, spawn) {
			t.Errorf("%s: no %s in %s", flags, spawn, frame)
		}
	}
}

func TestBadFlagsGetOneLine(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	for flags, want := range map[string]string{
		"--mport " + port: "--mport: ", "-f moon": "--field: ", "--players 3": "--auto-kickoff", "--time NaN": "--time: ", "T1": "unexpected argument",
	} {
		process := testenv.Start(t, soccer3d(t, strings.Fields("--aport 0 --no-render "+flags)...))
		if status, output := process.Wait(), process.Output(); status == 0 || !strings.Contains(output, want) || strings.Count(output, "\n") != 1 {
			t.Errorf("%s: exit status %d, output %q", flags, status, output)
		}
	}
}

func TestBadAgentsDisturbNobody(t *testing.T) {
	s := start(t)
	good := s.join("T1 Blue 1")
	good.until("(p -2.", "(beam 2.5 0 0)"+stand)
	unframed := s.dial(s.agents)
	if _, err := unframed.Write([]byte("(init T1 Blue 2)")); err != nil {
		t.Fatal(err)
	}
	for _, refused := range []*client{unframed, s.join("T1 Blue 1"), s.join("Nao Blue 2"), s.join("T1 Blue")} {
		if frame, err := refused.tryRead(); err == nil || os.IsTimeout(err) {
			t.Errorf("got %q, %v; want a closed connection", frame, err)
		}
	}
	s.dial(s.agents) // never says anything
	wild := s.join("K1 Red 1")
	for _, message := range []string{"", "(nomotor 1 2 3 4 5)", "(((", "\xff\x00)", "(he1 nan 0 0 0 0)", "(beam 1e300 0 0)(lle1 1e300 0 1e300 1e300 0)"} {
		wild.until("", message)
	}
	wild.Close()
	s.Await("agent left.* team=Red")
	s.command("(kickOff Left)")
	if at := values(t, good.until("KickOff_Left", "(syn)"), "p"); math.Abs(at[0]+2.5) > 0.03 || at[2] < 0.66 {
		t.Errorf("the good agent's robot is at %v", at)
	}
}

func TestAMatchRunsByItselfAndIsLogged(t *testing.T) {
	s := start(t, "--no-realtime", "--auto-kickoff", "--half-time", "1", "--score-right", "2", "--logfile", "--exit-at-end")
	began := time.Now()
	for _, team := range []string{"Blue", "Red"} {
		go keepStanding(s.join("T1 " + team + " 1"))
		s.Await("agent joined.* team=" + team)
	}
	if status := s.Wait(); status != 0 || !strings.HasSuffix(s.Output(), "\nBlue 0:2 Red\n") {
		t.Errorf("exit status %d, output %s", status, s.Output())
	}
	if took := time.Since(began); took < 5*time.Second {
		t.Errorf("the match was over in %v, which left the other players no time to join", took)
	}
	logs, _ := filepath.Glob(filepath.Join(s.Cmd.Dir, "soccer3d-*.log"))
	if len(logs) != 1 {
		t.Fatalf("log files: %v", logs)
	}
	text, err := os.ReadFile(logs[0])
	if err != nil {
		t.Fatal(err)
	}
	var modes []string
	match := spectator{state: map[string]float64{}}
	for line := range strings.Lines(string(text)) {
		match.take(line)
		if len(modes) == 0 || modes[len(modes)-1] != match.mode {
			modes = append(modes, match.mode)
		}
	}
	if got := strings.Join(modes, " "); got != "BeforeKickOff KickOff_Left BeforeKickOff KickOff_Right GameOver" || match.state["half"] != 2 {
		t.Errorf("the log has the modes %s, and ends with %v", got, match.state)
	}
	if red := match.at["agent Red 1"]; len(match.at) != 3 || math.Abs(red[0]-3) > 0.05 || math.Abs(red[2]-0.666) > 0.01 {
		t.Errorf("the log ends with %v", match.at)
	}
}
