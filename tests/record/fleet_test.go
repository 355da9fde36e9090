package record

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

func TestALiveRunVerifiesAndPlaysAgain(t *testing.T) {
	const token = "not-for-the-file"
	path := scratch(t)
	core := testenv.StartCore(t, "--record", path, "--demo", "4", "--people", "2", "--speed", "5", "--park", "100ms", "--token", token)
	core.Token = token
	// Robots come, drive and go while time runs freely.
	for round := range 3 {
		conn := dial(t, core)
		first, second := join(t, conn, &simproto.Join{Name: fmt.Sprint("guest ", round)}), join(t, conn, nil)
		for until := statusOf(core).Time + 0.7; statusOf(core).Time < until; {
			must(t, conn.Drive(&simproto.TwistCommand{RobotId: first.RobotId, Linear: 1}, &simproto.TwistCommand{RobotId: second.RobotId, Angular: 1}))
			_, err := conn.Next(t.Context())
			must(t, err)
		}
		must(t, conn.Leave(t.Context(), second.RobotId))
		conn.Close()
	}
	testenv.Eventually(t, "the guests leave", func() bool { return len(core.Robots()) == 4 })
	step(core, 1)
	middle, robots := statusOf(core).Time, core.Robots()
	step(core, 1)
	core.Call("POST", "/api/v1/reset", `{"time": true}`, nil)
	step(core, 150)
	last := core.Robots()
	core.Stop(os.Interrupt)

	got := verify(t, path)
	if !got.Verified || !got.Finished || got.Ticks != int(math.Round(middle*100))+151 || got.Inputs < 12 {
		t.Fatalf("the run to %v s and 151 ticks more gives %+v", middle, got)
	}

	t.Run("replay", func(t *testing.T) {
		replay := testenv.StartCore(t, "replay", "--port", "0", "--speed", "max", "--paused", "--from", fmt.Sprint(middle), path)
		checkRobots(t, replay, robots)
		checkRefusals(t, replay)
		pause(replay, false)
		testenv.Eventually(t, "the replay ends", func() bool { return statusOf(replay).Paused })
		checkRobots(t, replay, last)

		observer := dial(t, replay)
		must(t, observer.Observe(t.Context(), &simproto.Observe{Rate: 50, AllScans: true}))
		if line := seek(replay, middle-0.2); line.Duration != got.Seconds || math.Abs(line.Position+0.2-middle) > 1e-9 {
			t.Errorf("the timeline is %+v", line)
		}
		step(replay, 20)
		checkRobots(t, replay, robots)
		for scans := 0; scans < len(robots); {
			message, err := observer.Next(t.Context())
			must(t, err)
			scans += len(message.GetFleet().GetScans())
		}
	})
	t.Run("judge", func(t *testing.T) {
		var read judgement
		if judge(t, &read, "read", path); !read.Finished || read.Indexed != read.Messages || read.Counts["/tick"] != got.Ticks+2 {
			t.Errorf("@mcap/core reads %v, finished %t, %d indexed", read.Counts, read.Finished, read.Indexed)
		}
		if !strings.Contains(read.Text, "guest 2") || strings.Contains(read.Text, token) {
			t.Error("the file should hold the robots' names, and not the token")
		}
		var changedAt int
		tampered := scratch(t)
		judge(t, &changedAt, "tamper", path, tampered)
		if got := verify(t, tampered); got.Verified || got.FirstDifference != changedAt/1e7 {
			t.Errorf("a command changed at %d ns gives %+v", changedAt, got)
		}
	})
}

func checkRobots(t *testing.T, core *testenv.Core, want []testenv.Robot) {
	t.Helper()
	if got := core.Robots(); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the robots are\n%v, and were\n%v", got, want)
	}
}

func checkRefusals(t *testing.T, replay *testenv.Core) {
	if status, _ := replay.Try("POST", "/api/v1/reset", nil); status != http.StatusConflict || !statusOf(replay).Replay {
		t.Errorf("a reset gets %d", status)
	}
	if _, err := dial(t, replay).Join(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "recording") {
		t.Errorf("a join gets %v", err)
	}
}

func TestAKilledRunVerifies(t *testing.T) {
	path := scratch(t)
	core := testenv.StartCore(t, "--record", path, "--demo", "3", "--speed", "10")
	conn := dial(t, core)
	must(t, conn.Drive(&simproto.TwistCommand{RobotId: join(t, conn, nil).RobotId, Linear: 1}))
	step(core, 100)
	ticks := int(math.Round(statusOf(core).Time * 100))
	// Nothing waits for another tick: not the last ticks, nor a robot that joins in the pause.
	join(t, conn, nil)
	testenv.Eventually(t, "the pause is on disk", func() bool {
		_, stdout, _ := simcore(t, "replay", "--json", path)
		return strings.Contains(stdout, fmt.Sprintf(`"ticks":%d,`, ticks)) && strings.Contains(stdout, `"inputs":3,`)
	})
	pause(core, false)
	core.Stop(os.Kill)

	got := verify(t, path)
	if !got.Verified || got.Finished || got.Ticks < ticks {
		t.Errorf("after %d ticks and more, the file gives %+v", ticks, got)
	}
	if _, stdout, _ := simcore(t, "replay", "--verify", path); !strings.Contains(stdout, "its core was killed") {
		t.Errorf("nothing says that the file may lack the run's end:\n%s", stdout)
	}
	// The kill may also come in the middle of a write.
	file, err := os.ReadFile(path)
	must(t, err)
	torn := scratch(t)
	must(t, os.WriteFile(torn, file[:len(file)-60], 0o600))
	if got := verify(t, torn); !got.Verified {
		t.Errorf("a torn file gives %+v", got)
	}
	var read judgement
	if judge(t, &read, "read", path); read.Finished || read.Counts["/tick"] != got.Ticks+1 {
		t.Errorf("@mcap/core reads %v, finished %t, %d indexed", read.Counts, read.Finished, read.Indexed)
	}
}

func TestBadFilesAreNamedAndKept(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) string {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		return filepath.Join(folder, name)
	}
	precious, fixture := write("precious", "a week of work"), fixturePath("fleet-v1.mcap")
	recording, err := os.ReadFile(fixture)
	must(t, err)
	old := write("old.mcap", string(recording))
	for want, args := range map[string][]string{
		"is not a recording":      {"--port", "0", "--overwrite", "--record", precious},
		"add --overwrite":         {"simuro", "--port", "0", "--blue", "builtin", "--yellow", "builtin", "--record", old},
		"precious exists and is":  {"export", fixture, precious},
		"is the recording itself": {"export", "--overwrite", precious, precious},
		`no robot "misspelt"`:     {"export", "--overwrite", "--robot", "misspelt", "--to", "0.1", fixture, scratch(t)},
		"cannot be written":       {"--port", "0", "--record", filepath.Join(folder, "none", "run.mcap")},
		"not an MCAP file":        {"replay", precious},
		"it is empty":             {"replay", write("empty", "")},
		"Git LFS pointer":         {"replay", write("lfs", "version https://git-lfs.github.com/spec/v1\n")},
		"cut off before anything": {"replay", write("cut", "\x89MCAP0\r\n\x01")},
		"not a plain file":        {"replay", folder},
		"outside the recording":   {"replay", "--from", "14", fixture},
		"not of a fleet":          {"export", fixturePath("simuro-v1.mcap"), scratch(t)},
	} {
		if status, _, stderr := simcore(t, args...); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d and %q, want %q", args, status, stderr, want)
		}
	}
	if text, _ := os.ReadFile(precious); string(text) != "a week of work" {
		t.Errorf("the file now holds %.20q", text)
	}
	testenv.StartCore(t, "--record", old, "--overwrite").Stop(os.Interrupt)
	if got := verify(t, old); !got.Verified || got.Inputs != 0 {
		t.Errorf("the new file gives %+v", got)
	}
}

func fixturePath(name string) string {
	return filepath.Join(testenv.Root(), "simcore", "internal", "run", "replay", "testdata", name)
}
