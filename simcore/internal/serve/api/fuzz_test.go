package api

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// fuzzedCores returns a maker of cores. They take turns with one world, since preparing its map
// costs more than the rest of a run.
func fuzzedCores(f testing.TB) func(*testing.T) *testCore {
	w := servetest.NewWorld(f)
	return func(t *testing.T) *testCore {
		servetest.Empty(t, w)
		c := startWith(t, w)
		call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "tug", "x": 0, "y": 0}`)
		call[thingJSON](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 0}`)
		return c
	}
}

// checkHealth demands that time still moves, that poses are finite, and that the world and the
// sessions agree on what is parked. Listing the robots needs a session for each.
func (c *testCore) checkHealth() {
	c.Clock().SetPaused(true)
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 12}`)
	c.robots()
	call[[]thingJSON](c, "GET", "/api/v1/things", "")
	must(c.T, c.Do(c.Ctx, func(w *world.World) error {
		parked := 0
		for _, r := range w.Robots() {
			if !geom.Finite(r.Pose.X, r.Pose.Y, r.Pose.Theta) {
				c.T.Errorf("robot %+v", r.RobotState)
			}
			if r.Parked {
				parked++
			}
		}
		if sessions := c.Status().Parked; sessions != parked {
			c.T.Errorf("%d parked sessions for %d parked robots", sessions, parked)
		}
		return nil
	}))
}

// FuzzAPI sends two requests, so that the second meets what the first has left.
func FuzzAPI(f *testing.F) {
	for route := range uint8(32) {
		f.Add(route, "tug", `{"x": 1, "y": 2, "theta": 3}`, route+1, "")
	}
	for _, body := range []string{
		`{"place": "dock", "nearby": true}`, `{"name": "b", "model": "low", "wanders": true}`, `{"x": 1, "y": 1, "size": [1, 2, 3]}`,
		`{"linear": 1, "angular": 1}`, `{"slip": 0.5, "delay": 0.05}`, `{"paused": true, "speed": "max"}`, `{"time": true}`, `{"open": true}`,
	} {
		for route := uint8(18); route < 32; route += 2 { // past DELETE and GET, in the sorted routes
			f.Add(route, "tug", body, route+1, body)
		}
	}
	f.Add(uint8(0), "model=low&layer=lidar", "", uint8(5), "")

	newCore := fuzzedCores(f)
	f.Fuzz(func(t *testing.T, route uint8, name, body string, secondRoute uint8, secondBody string) {
		c := newCore(t)
		patterns := slices.Sorted(maps.Keys(c.routes))
		send := func(route uint8, body string) {
			method, path, _ := strings.Cut(patterns[int(route)%len(patterns)], " ")
			ctx, cancel := context.WithTimeout(c.Ctx, time.Second) // a step may ask for a day
			defer cancel()
			request := httptest.NewRequestWithContext(ctx, method, "/", strings.NewReader(body))
			request.URL.Path = strings.NewReplacer("{robot}", name, "{name}", name, "{$}", "").Replace(path)
			request.URL.RawQuery = name
			answer := httptest.NewRecorder()
			c.ServeHTTP(answer, request)
			isJSON := answer.Header().Get("Content-Type") == "application/json"
			if answer.Code >= http.StatusInternalServerError || isJSON && !json.Valid(answer.Body.Bytes()) {
				t.Errorf("%s %s: %d %q", method, request.URL, answer.Code, answer.Body)
			}
		}
		send(route, body)
		send(secondRoute, secondBody)
		c.checkHealth()
	})
}

// A fuzzer seldom spells these numbers.
func TestExtremeNumbersLeaveTheWorldSound(t *testing.T) {
	newCore := fuzzedCores(t)
	for _, number := range []string{"1.7e308", "-1.7e308", "1e19", "99999", "5e-324", "-0"} {
		for _, request := range []string{
			`PUT robots/tug/command {"linear": N, "lateral": N, "angular": N}`, `PUT robots/tug/faults {"slip": N, "delay": N}`,
			`PUT robots/tug/pose {"x": N, "y": N, "nearby": true}`, `PUT robots/tug/pose {"x": 1, "y": 1, "theta": N}`,
			`PUT robots/tug/goal {"x": N, "y": N}`, `PUT robots/tug/goal {"x": 1, "y": 1, "theta": N}`,
			`POST robots {"x": N, "y": N, "nearby": true}`, `POST robots {"x": 2, "y": 2, "theta": N, "wanders": true}`,
			`PUT things/crate {"x": N, "y": N}`, `PUT things/crate {"x": 3, "y": 3, "theta": N}`,
			`PUT things/crate {"x": 3, "y": 3, "size": [N, N, N]}`, `PUT things/crate {"x": 3, "y": 3, "size": [N, 1, 1]}`,
			`PATCH time {"speed": N}`,
		} {
			request = strings.ReplaceAll(request, "N", number)
			t.Run(request, func(t *testing.T) {
				c, parts := newCore(t), strings.SplitN(request, " ", 3)
				c.Bare("x=-2&y=-2") // so that somebody scans
				if status, answer := c.Try(parts[0], "/api/v1/"+parts[1], parts[2]); status >= http.StatusInternalServerError || !json.Valid([]byte(answer)) {
					t.Errorf("%d %q", status, answer)
				}
				c.checkHealth()
			})
		}
	}
}
