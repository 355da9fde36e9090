package viewer

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
)

func TestLevels(t *testing.T) {
	world := filepath.Join(t.TempDir(), "world.yaml")
	text := fmt.Sprintf("version: 1\nlevels: [{map: &m {file: %q, up: z}, height: 0}, {map: *m, height: 3}]\nlifts: {goods: {x: 10.5, y: 2, theta: 180deg, levels: [0, 1]}}",
		filepath.Join(testenv.Root(), "examples/storeys/floor.obj"))
	if err := os.WriteFile(world, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	core := testenv.StartCore(t, "--world", world, "--noise=false")
	core.Call(http.MethodPost, "/api/v1/robots", map[string]any{"x": 6, "y": 6.5, "level": 1, "wanders": false}, nil)
	p := open(t, core)

	p.step("choosing a robot shows its level", func(*testing.T) {
		p.awaitText("#level", `1 \(3.0 m\)[^]*0 \(0.0 m\)`)
		p.click("#robots li")
		p.await(`document.querySelector('#level').value === '1'`)
		p.awaitText("body", `1, 3.1[78] m[^]*5`)
	})
	p.step("in 3D it stands on the ramp", func(*testing.T) {
		p.click("#view-solid")
		p.awaitText("#cut-height", `\d m`)
	})
	p.step("a tool works on the level that is shown", func(t *testing.T) {
		p.click("#view-top")
		p.await(`(select => { select.value = '0'; select.onchange(); return true; })(document.querySelector('#level'))`)
		p.press("m")
		p.press("\r")
		awaitRobot(t, core, "the robot to come down", func(r robot) bool { return r.Level == 0 })
	})
}

func TestAMapInUTM(t *testing.T) {
	core := testenv.StartCore(t, "--map", testenv.Shared(t, "cases/maps/utm.yaml"))
	core.Call(http.MethodPost, "/api/v1/robots", map[string]any{"x": 432102, "y": 5412302, "nearby": true}, nil)
	p := open(t, core)
	p.step("a robot can be put in the middle of the view", func(t *testing.T) {
		p.awaitMap()
		p.click("#robots li")
		p.press("m")
		p.press("\r")
		awaitRobot(t, core, "the robot to be there", func(r robot) bool { return math.Hypot(r.X-432103.5, r.Y-5412302.75) < 0.4 })
	})
}
