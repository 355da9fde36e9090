package viewer

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
)

// Colours of the light theme.
const lane, load = "#b5cdf0", "#8a5cc2"

func TestTraffic(t *testing.T) {
	world := filepath.Join(t.TempDir(), "world.yaml")
	text := fmt.Sprintf(`version: 1
map: %q
lanes:
  nodes: {a: {x: -3, y: -2}, b: {x: 3, y: -2}, c: {x: 3, y: 2}, d: {x: 1, y: 2}}
  edges: [{through: [a, b], one_way: true, speed: 0.5}, {through: [b, c, d]}]`, room(t))
	if err := os.WriteFile(world, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	core := testenv.StartCore(t, "--world", world, "--noise=false")
	core.Call(http.MethodPost, "/api/v1/time/step", nil, nil)
	core.Call(http.MethodPost, "/api/v1/robots", `{"x": -3, "y": -2, "fleet": true}`, nil)
	p := open(t, core)

	p.step("lanes show, and can be hidden", func(*testing.T) {
		p.await(`%s`, find(lane))
		p.click("#show-lanes")
		p.await(`!%s`, find(lane))
		p.click("#show-lanes")
	})
	p.step("a shelf has its own colour", func(*testing.T) {
		core.Call(http.MethodPut, "/api/v1/things/rack", `{"kind": "shelf", "x": -1, "y": 1}`, nil)
		p.await(`%s`, find(load))
	})
	p.step("the chosen robot's path follows the lanes", func(*testing.T) {
		before := eval[point](p, `%s`, find(firstRobot))
		core.Call(http.MethodPut, "/api/v1/robots/1/faults", `{"lidar_off": true}`, nil) // a scan would tint it
		core.Call(http.MethodPut, "/api/v1/robots/1/goal", `{"place": "c"}`, nil)
		core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 100}`, nil)
		p.click("#robots li")
		// The middle of all that has its colour moves along the first lane, well below the straight line to the goal.
		p.await(`(at => at.X - %[1]g > 100 && %[2]g - at.Y < 0.4 * (at.X - %[1]g))(%[3]s)`, before.X, before.Y, find(firstRobot))
	})
	p.step("waiting shows where it happens", func(*testing.T) {
		p.click("#show-waiting")
		core.Call(http.MethodPut, "/api/v1/robots/1/faults", `{"slip": 1}`, nil)
		core.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 500}`, nil)
		p.awaitText("#waiting-most", `[1-6] s`)
	})
	p.step("in 3D too", func(*testing.T) {
		p.click("#view-solid")
		p.awaitText("#cut-height", `\d m`)
		p.await(`%s`, find(lane))
	})
}
