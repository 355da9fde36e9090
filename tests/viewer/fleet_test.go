package viewer

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paddock/internal/testenv"
)

// Colours of the light theme: robot 1's, and that of contact.
const firstRobot, contact = "#0c9d8f", "#dc2643"

// room writes a map with 8 by 6 m of floor round the origin, and walls. Furniture is OBJ text.
func room(t *testing.T, furniture ...string) string {
	const obj = "v -4 0 -3\nv 4 0 -3\nv 4 0 3\nv -4 0 3\nv -4 1 -3\nv 4 1 -3\nv 4 1 3\nv -4 1 3\n" +
		"f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
	path := filepath.Join(t.TempDir(), "room.obj")
	if err := os.WriteFile(path, []byte(obj+strings.Join(furniture, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type pose struct{ X, Y, Theta float64 }

type robot struct {
	pose
	Level   int
	Goal    *pose
	Command struct{ Linear float64 }
}

func awaitRobot(t *testing.T, core *testenv.Core, what string, holds func(robot) bool) {
	t.Helper()
	testenv.Eventually(t, what, func() bool {
		var r robot
		core.Call(http.MethodGet, "/api/v1/robots/1", nil, &r)
		return holds(r)
	})
}

type status struct {
	Time   float64
	Paused bool
	Speed  any
}

func statusOf(core *testenv.Core) (s status) {
	core.Call(http.MethodGet, "/api/v1/status", nil, &s)
	return s
}

func TestFleet(t *testing.T) {
	core := testenv.StartCore(t, "--map", room(t), "--noise=false")
	p := open(t, core)
	put := func(x float64) {
		core.Call(http.MethodPut, "/api/v1/robots/1/pose", map[string]float64{"x": x, "y": 0, "theta": 0}, nil)
	}

	p.step("an empty world says how to add a robot", func(*testing.T) {
		p.awaitText("#empty", "rosbridge")
		p.await(`%s`, find("#fdfdfe")) // the floor
	})

	p.step("a robot appears and moves", func(*testing.T) {
		core.Call(http.MethodPost, "/api/v1/robots", `{"name": "tug", "x": -2, "y": 0}`, nil)
		p.awaitText("#robots", `tug\s+disconnected`)
		core.Call(http.MethodPut, "/api/v1/robots/1/command", `{"linear": 0}`, nil)
		core.Call(http.MethodPost, "/api/v1/time/step", nil, nil) // holds it between commands
		p.await(`%s && !document.getElementById('empty').checkVisibility()`, find(firstRobot))
		before := eval[point](p, `%s`, find(firstRobot))
		core.Call(http.MethodPut, "/api/v1/robots/1/command", `{"linear": 1}`, nil)
		core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 45}`, nil)
		p.await(`(at => at.X > %g + 10 && Math.abs(at.Y - %g) < 2)(%s)`, before.X, before.Y, find(firstRobot))
	})

	p.step("a click chooses it, and a drag moves it", func(t *testing.T) {
		at := eval[point](p, `%s`, find(firstRobot))
		p.do(chromedp.MouseClickXY(at.X, at.Y))
		p.awaitText("#robot-name", "tug")
		p.drag(at, p.within("#flat", 0.5, 0.5))
		awaitRobot(t, core, "the robot to be in the middle", func(r robot) bool { return math.Hypot(r.X, r.Y) < 0.2 })
	})

	p.step("pause stops time, and step and speed work", func(t *testing.T) {
		p.awaitText("#pause", "Play")
		p.click("#pause")
		testenv.Eventually(t, "time to run", func() bool { return !statusOf(core).Paused })
		p.awaitText("#pause", "Pause")
		p.click("#pause")
		p.awaitText("#connection", "Paused")
		stopped := statusOf(core).Time
		p.click("#step")
		testenv.Eventually(t, "a tick", func() bool { return statusOf(core).Time > stopped })
		p.do(chromedp.Focus("#speed"))
		p.press(kb.ArrowDown)
		testenv.Eventually(t, "twice the speed", func() bool { return statusOf(core).Speed == 2.0 })
		if now := statusOf(core); !now.Paused || math.Abs(now.Time-stopped-0.01) > 1e-9 {
			t.Errorf("paused at %g, and one step later: %+v", stopped, now)
		}
		p.do(chromedp.Focus("#flat"))
		p.press(" ")
		p.awaitText("#connection", "Live")
	})

	p.step("a dropped box shows in its scan", func(*testing.T) {
		put(-2)
		p.awaitText("#scan-facts", `Ahead\s+6\.00 m`)
		p.press("b" + kb.Enter) // in the middle of the view, 2 m ahead
		p.awaitText("#scan-facts", `Ahead\s+1\.7\d m`)
	})

	p.step("the keys drive it, and contact shows", func(t *testing.T) {
		release := p.hold("w")
		awaitRobot(t, core, "the robot to reach the box", func(r robot) bool { return r.X > -0.55 })
		p.awaitText("#robot-state", "Stopped by contact")
		p.await(`%s`, find(contact))
		release()
		awaitRobot(t, core, "the command to end", func(r robot) bool { return r.Command.Linear == 0 })
		p.awaitText("#robot-state", "disconnected")
		release = p.hold("a")
		awaitRobot(t, core, "a left turn", func(r robot) bool { return r.Theta > 0.3 })
		release()
	})

	p.step("a click gives a goal, and reset puts it back", func(t *testing.T) {
		p.click("#tool-goal")
		at := p.within("#flat", 0.75, 0.3)
		p.do(chromedp.MouseClickXY(at.X, at.Y))
		awaitRobot(t, core, "a goal to the north-east", func(r robot) bool { return r.Goal != nil && r.Goal.X > 2 && r.Goal.Y > 1 })
		p.click("#reset")
		awaitRobot(t, core, "the robot to be where it started", func(r robot) bool { return r.X == -2 })
	})

	p.step("names stay text, and search finds them", func(t *testing.T) {
		const name = `<img src=x> Zoë`
		if code, answer := core.Try(http.MethodPost, "/api/v1/robots", map[string]string{"name": name}); code != http.StatusOK {
			t.Fatal(answer)
		}
		p.awaitText("#robots", name)
		p.hold("/")() // press would type the character too, though the page has taken the key
		p.press("img" + kb.Enter)
		p.awaitText("#robot-name", name)
		p.await(`document.querySelectorAll('#robots li').length === 1 && !document.querySelector('aside img')`)
	})

	p.step("the 3D view draws the mesh", func(*testing.T) {
		core.Call(http.MethodPatch, "/api/v1/time", `{"paused": true}`, nil)
		p.press("v")
		p.awaitText("#cut-height", `\d m`)
		// WebGL's picture can be read only in the frame that drew it, so ask for one and look straight after.
		p.await(`(() => {
			document.getElementById('fit').click();
			requestAnimationFrame(() => {
				const pen = new OffscreenCanvas(40, 40).getContext('2d');
				pen.drawImage(document.getElementById('solid'), 0, 0, 40, 40);
				window.shades = new Set(new Uint32Array(pen.getImageData(0, 0, 40, 40).data.buffer)).size;
			});
			return window.shades > 10;
		})()`)
		p.press("v")
	})

	p.step("the dark theme and a narrow window work", func(*testing.T) {
		p.click("#theme")
		p.await(`%s`, find("#151c28"))
		p.do(chromedp.EmulateViewport(380, 700))
		p.await(`document.getElementById('flat').width <= 380 && document.documentElement.scrollWidth <= 380`)
		p.click("#theme")
	})
}

func TestTheTokenAndALostConnection(t *testing.T) {
	args := []string{"--map", room(t), "--token", "s3cret+/é"}
	core := testenv.StartCore(t, append(args, "--demo", "1")...)
	p := newPage(t)
	p.excuse("401")
	p.do(chromedp.Navigate("http://" + core.Address + "/?token=wrong"))
	p.awaitText("form", "not this core")
	p.click("#token")
	p.press("s3cret+/é" + kb.Enter)
	p.awaitText("#robots", "demo_1")
	if address := eval[string](p, `location.href`); address != "http://"+core.Address+"/" {
		t.Errorf("the address is %s", address)
	}
	p.click("#robots li")

	p.excuse("ERR_")
	core.Stop(os.Interrupt)
	p.awaitText("#offline", "connection to the core is lost")
	_, port, _ := strings.Cut(core.Address, ":")
	testenv.StartCore(t, append(args, "--demo", "2", "--port", port)...)
	p.awaitText("#robots", "demo_2")
	p.awaitText("#connection", "Live")
	p.awaitText("#robot-name", "demo_1")
	p.await(`document.getElementById('offline').hidden`)
}
