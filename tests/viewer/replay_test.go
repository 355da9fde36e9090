package viewer

import (
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"paddock/internal/testenv"
)

// replayCrashes records a robot that shoves the east wall for seconds, backs off and hits it
// once more. It serves the recording, paused at its start.
func replayCrashes(t *testing.T) *testenv.Core {
	recording := filepath.Join(t.TempDir(), "crash.mcap")
	live := testenv.StartCore(t, "--map", room(t), "--noise=false", "--record", recording)
	live.Call(http.MethodPost, "/api/v1/time/step", nil, nil)
	live.Call(http.MethodPost, "/api/v1/robots", `{"name": "tug", "x": 0, "y": 0}`, nil)
	drive := func(speed float64, ticks int) {
		live.Call(http.MethodPut, "/api/v1/robots/1/command", map[string]float64{"linear": speed}, nil)
		live.Call(http.MethodPost, "/api/v1/time/step", map[string]int{"ticks": ticks}, nil)
	}
	for range 12 { // into the wall, after about 4 s
		drive(1, 40)
	}
	for range 20 { // each push is a new contact
		drive(0, 5)
		drive(1, 10)
	}
	for _, speed := range slices.Concat(slices.Repeat([]float64{-1}, 5), slices.Repeat([]float64{1}, 9)) {
		drive(speed, 40)
	}
	if collisions := live.Robots()[0].Collisions; collisions < 20 {
		t.Fatalf("the shove made only %d contacts", collisions)
	}
	live.Stop(os.Interrupt)
	return testenv.StartCore(t, "replay", "--port", "0", "--paused", recording)
}

func TestAReplay(t *testing.T) {
	core := replayCrashes(t)
	var replay struct {
		Duration, Position float64
		Marks              []struct{ Time float64 }
	}
	core.Call(http.MethodGet, "/api/v1/replay", nil, &replay)
	awaitPosition := func(want, within float64) {
		t.Helper()
		testenv.Eventually(t, "the core to seek", func() bool {
			core.Call(http.MethodGet, "/api/v1/replay", nil, &replay)
			return math.Abs(replay.Position-want) < within
		})
	}
	if len(replay.Marks) != 2 {
		t.Fatalf("a shove and a crash make %d marks", len(replay.Marks))
	}
	shove, crash := replay.Marks[0].Time, replay.Marks[1].Time
	p := open(t, core)
	seek := func(position float64) {
		core.Call(http.MethodPut, "/api/v1/replay", map[string]float64{"position": position}, nil)
	}

	p.step("it has marks and no tools", func(*testing.T) {
		p.awaitText("#mark-text", `^2 marks`)
		p.await(`!document.getElementById('tools').checkVisibility()`)
	})

	p.step("a robot chosen in a pause has its scan", func(*testing.T) {
		seek(shove - 1)
		p.click("#robots li")
		p.awaitText("#scan-facts", `Ahead\s+1\.[12]\d m`)
	})

	p.step("a seek shows the scan of its moment", func(*testing.T) {
		p.click("#mark-next")
		awaitPosition(shove, 0.02)
		p.awaitText("#mark-text", "tug")
		p.awaitText("#robot-state", "Stopped by contact")
		p.awaitText("#scan-facts", `Ahead\s+0\.2\d m`)
		p.await(`%s?.X > %g`, find(contact), p.within("#flat", 0.75, 0).X)
	})

	p.step("so does a drag, which Esc takes back", func(*testing.T) {
		seek(shove - 3)
		p.awaitText("#scan-facts", `Ahead\s+3\.[12]\d m`)
		p.await(`Math.abs(document.getElementById('scrub').value - %g) < 0.02`, shove-3)
		start, middle := p.within("#scrub", 0.2, 0.5), p.within("#scrub", 0.5, 0.5)
		release := p.startDrag(start, middle)
		awaitPosition(replay.Duration/2, replay.Duration/20)
		p.awaitText("#scan-facts", `Ahead\s+0\.2\d m`)
		p.press(kb.Escape)
		release()
		awaitPosition(shove-3, 0.02)
		p.awaitText("#scan-facts", `Ahead\s+3\.[12]\d m`)
	})

	p.step("the choice outlasts a time before the robot came", func(*testing.T) {
		p.excuse("404") // the panel may ask for it once more
		seek(0)
		p.await(`document.getElementById('inspector').hidden`)
		seek(shove)
		p.awaitText("#scan-facts", `Ahead\s+0\.2\d m`)
	})

	p.step("the mark keys pause, and go back during play", func(t *testing.T) {
		playFrom := func(position float64) {
			seek(position)
			core.Call(http.MethodPatch, "/api/v1/time", `{"speed": 0.01}`, nil)
			p.press(" ")
			p.awaitText("#connection", "Replay")
		}
		playFrom(crash + 0.1)
		p.press("[[")
		awaitPosition(shove, 0.005)
		p.awaitText("#connection", "Paused")
		playFrom(shove + 0.1)
		p.press("]")
		awaitPosition(crash, 0.005)
		if !statusOf(core).Paused {
			t.Error("play goes on")
		}
	})

	p.step("a click on a mark goes there", func(*testing.T) {
		seek(0)
		p.click("#marks i:last-child")
		awaitPosition(crash, 0.005)
	})
}

func TestTheTimelineTellsKindsOfMarkApart(t *testing.T) {
	const scenario = `version: 1
duration: 12
lockstep: true
speed: max
robots:
  a:
    start: {x: -2, y: 0}
    command: exec "$SIMCORE" navigate
    goals: [{x: 0, y: 0}, {x: 3, y: 0}]
events:
  - {at: 1, for: 1, slip: 0.2}
`
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "run.yaml"), []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Binary(t, "simcore"), "test", "--map", room(t), "--keep-all", "--keep", "kept", "run.yaml")
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "SIMCORE="+cmd.Path)
	testenv.Start(t, cmd).Wait()
	recordings, _ := filepath.Glob(filepath.Join(folder, "kept", "*", "*.mcap"))
	if len(recordings) != 1 {
		t.Fatalf("the run kept %v", recordings)
	}

	p := open(t, testenv.StartCore(t, "replay", "--port", "0", "--paused", recordings[0]))
	p.awaitText("#timeline", `Events\s+Goals`)
	p.await(`new Set([...document.querySelectorAll('#marks i')].map(e => getComputedStyle(e).backgroundColor)).size === 2`)
	p.await(`/^0:01.* slip/.test(document.querySelector('#marks [data-kind=event] i').title)`)
	p.press("]")
	p.awaitText("#mark-text [data-kind=event]", "slip")
	p.click("#marks [data-kind=goal] i[title*='reaches goal 1']")
	p.awaitText("#mark-text [data-kind=goal]", "a reaches goal 1")
	p.checkContrast()
}
