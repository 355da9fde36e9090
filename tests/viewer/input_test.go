package viewer

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paddock/internal/testenv"
)

// pausedRoom starts a paused core with one robot, tug, at x = -2 and facing the east wall 6 m ahead.
func pausedRoom(t *testing.T, furniture ...string) *testenv.Core {
	core := testenv.StartCore(t, "--map", room(t, furniture...), "--noise=false")
	core.Call(http.MethodPost, "/api/v1/time/step", nil, nil)
	core.Call(http.MethodPost, "/api/v1/robots", `{"name": "tug", "x": -2, "y": 0}`, nil)
	core.Call(http.MethodPut, "/api/v1/robots/1/command", `{"linear": 0}`, nil) // which gives it its colour
	return core
}

func TestAPausedWorldShowsTheScanOfWhatIsOnScreen(t *testing.T) {
	core := pausedRoom(t)
	p := open(t, core)
	p.awaitMap()
	p.click("#robots li")
	p.awaitText("#scan-facts", `Ahead\s+6\.00 m`)
	p.awaitText("#scan-facts", `10 Hz nominal`)
	p.awaitText("#robot-facts", `IMU, odometry\s+\d+ Hz, \d+ Hz nominal`)

	p.press("b" + kb.Enter + kb.Escape) // in the middle, 2 m ahead
	p.awaitText("#scan-facts", `Ahead\s+1\.7\d m`)
	p.drag(p.within("#flat", 0.5, 0.5), p.within("#flat", 0.5, 0.25))
	p.awaitText("#scan-facts", `Ahead\s+6\.00 m`)
	p.drag(p.locate(firstRobot), p.within("#flat", 0.5, 0.5))
	p.awaitText("#scan-facts", `Ahead\s+(3\.9|4\.0)\d m`)

	core.Call(http.MethodPut, "/api/v1/robots/1/faults", `{"lidar_off": true}`, nil)
	p.awaitText("#scan-facts", `Ahead\s+–`)
	core.Call(http.MethodPut, "/api/v1/robots/1/pose", `{"x": 1, "y": 0}`, nil)
	core.Call(http.MethodPut, "/api/v1/robots/1/faults", `{}`, nil)
	p.awaitText("#scan-facts", `Ahead\s+3\.00 m`)
}

func TestThePointer(t *testing.T) {
	core := pausedRoom(t)
	p := open(t, core)
	p.awaitMap()
	p.click("#robots li")
	tug, east, north := p.locate(firstRobot), p.within("#flat", 0.75, 0.5), p.within("#flat", 0.75, 0.3)

	p.step("Esc cancels every drag", func(t *testing.T) {
		for _, c := range []struct {
			name, tool, key string
			from            point
		}{
			{"a goal", "#tool-goal", kb.Escape, east},
			{"a move", "#tool-move", kb.Escape, east},
			{"a goal, by taking another tool", "#tool-goal", "m", east},
			{"a robot", "#tool-choose", kb.Escape, tug},
			{"the view", "#tool-choose", kb.Escape, east},
		} {
			p.click(c.tool)
			changes := p.changesDuring(func() {
				release := p.startDrag(c.from, north)
				p.press(c.key)
				release()
			})
			if len(changes) > 0 {
				t.Errorf("the cancelled drag of %s did %v", c.name, changes)
			}
		}
		p.awaitText("#robot-name", "tug")
		p.do(chromedp.MouseEvent(chromedp.MouseMoved, tug.X, tug.Y))
		p.awaitText("#cursor", `x −(1\.9|2\.0)\d, y −?0\.0`)
	})

	p.step("a double click acts once", func(t *testing.T) {
		p.click("#tool-box")
		if changes := p.changesDuring(func() { p.doubleClick(north) }); len(changes) != 1 || !strings.HasPrefix(changes[0], "PUT api/v1/things/box") {
			t.Errorf("with Box it did %v", changes)
		}
		p.click("#tool-goal")
		if changes := p.changesDuring(func() { p.doubleClick(east) }); !slices.Equal(changes, []string{"PUT api/v1/robots/1/goal"}) {
			t.Errorf("with Goal it did %v", changes)
		}
		p.awaitText("#robot-name", "tug")
	})
}

func TestARobotThatIsNotChosenCanBeDraggedAtTheOpeningZoom(t *testing.T) {
	core := testenv.StartCore(t)
	core.Call(http.MethodPost, "/api/v1/time/step", nil, nil)
	core.Call(http.MethodPost, "/api/v1/robots", `{"name": "tug", "x": -2, "y": 4.8}`, nil)
	core.Call(http.MethodPut, "/api/v1/robots/1/command", `{"linear": 0}`, nil)
	p := open(t, core)
	p.awaitMap()
	from := p.locate(firstRobot)
	p.drag(from, point{from.X - 60, from.Y})
	awaitRobot(t, core, "the robot to be further west", func(r robot) bool { return r.X < -4 && math.Abs(r.Y-4.8) < 0.5 })
	p.awaitText("#robot-name", "tug")
}

func TestABlockedGoalIsRefusedInWords(t *testing.T) {
	const shelf = "v 1 0 -1\nv 3 0 -1\nv 3 0 1\nv 1 0 1\nv 1 1 -1\nv 3 1 -1\nv 3 1 1\nv 1 1 1\n" +
		"f -4 -1 -2 -3\nf -8 -4 -3 -7\nf -7 -3 -2 -6\nf -6 -2 -1 -5\nf -5 -1 -4 -8\n"
	core := pausedRoom(t, shelf)
	p := open(t, core)
	p.excuse("409")
	p.awaitMap()
	p.click("#robots li")
	tug, middle := p.locate(firstRobot), p.within("#flat", 0.5, 0.5)
	giveGoal := func(x float64) {
		p.click("#tool-goal")
		p.do(chromedp.MouseClickXY(middle.X+x*(middle.X-tug.X)/2, middle.Y))
	}
	for name, x := range map[string]float64{"in a shelf": 2, "outside the building": -4.8} {
		p.step(name, func(t *testing.T) {
			giveGoal(x)
			p.awaitText("#notice", `^The goal \(-?\d(\.\d{1,3})?, .* is (blocked|unreachable)`)
			awaitRobot(t, core, "no goal", func(r robot) bool { return r.Goal == nil })
		})
	}
	giveGoal(0)
	if eval[bool](p, `document.getElementById('notice').checkVisibility()`) {
		t.Error("the refusal stays up for a goal on the open floor")
	}
	awaitRobot(t, core, "a goal", func(r robot) bool { return r.Goal != nil })
}

func TestTheKeys(t *testing.T) {
	core := testenv.StartCore(t, "--map", room(t))
	for _, name := range []string{"amr_10", "AMR_1", "amr_1"} {
		core.Call(http.MethodPost, "/api/v1/robots", map[string]any{"name": name, "wanders": name == "amr_1"}, nil)
	}
	p := open(t, core)

	p.step("Enter takes the name that was typed", func(*testing.T) {
		p.awaitText("#robots", `amr_1\s`)
		p.click("#search")
		p.press("amr_1" + kb.Enter)
		p.awaitText("#robot-name", "^amr_1$")
	})

	p.step("the panel says who drives", func(*testing.T) {
		p.awaitText("#robot-state", "Driving itself")
		release := p.hold("a")
		p.awaitText("#robot-state", "Driven by the keys")
		release()
		p.awaitText("#robot-state", "Driving itself")
	})

	p.step("a click leaves Space and the arrows to the world", func(t *testing.T) {
		const controls = `JSON.stringify([...document.querySelectorAll('select, input, #robot-name')].map(e => [e.value, e.checked, e.title]))`
		for name, operate := range map[string]func(){
			"the list":   func() { p.click("#robots li") },
			"a checkbox": func() { p.click("#show-trails") },
			"its label":  func() { p.click("#trails-control") },
			"the speed":  func() { p.click("#speed"); p.closePopup("#speed") },
			"the help":   func() { p.click("#help-open"); p.click("#help button") },
		} {
			for key, want := range map[string]string{" ": "PATCH api/v1/time", kb.ArrowDown: "PUT api/v1/robots/3/command"} {
				operate()
				before := eval[string](p, controls)
				p.changesDuring(func() {
					p.press(key)
					p.await(`changes.includes(%q) /* after a click on %s */`, want, name)
				})
				if after := eval[string](p, controls); after != before {
					t.Errorf("after a click on %s, %q changed the controls from %s to %s", name, key, before, after)
				}
			}
		}
	})

	p.step("Tab gives them to a control", func(*testing.T) {
		p.click("#search")
		p.press(kb.Tab + kb.ArrowDown)
		p.awaitText("#robot-name", "^AMR_1$")
	})
}

// closePopup shuts a select's list with nothing changed, which leaves it the focus.
func (p *page) closePopup(selector string) {
	p.t.Helper()
	p.await(`document.querySelector(%q).matches(':open')`, selector)
	p.press(kb.Escape)
	p.await(`!document.querySelector(%q).matches(':open')`, selector)
}
