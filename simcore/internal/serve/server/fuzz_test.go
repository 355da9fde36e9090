package server

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// fuzzedCores returns a maker of servers. They take turns with one world, since cutting its
// map costs more than the rest of a run, and they stay out of the collected log.
func fuzzedCores(f testing.TB) func(*testing.T) *core {
	logger, w := slog.Default(), newWorld(f)
	slog.SetDefault(slog.New(slog.DiscardHandler))
	f.Cleanup(func() { slog.SetDefault(logger) })
	return func(t *testing.T) *core {
		for _, r := range slices.Clone(w.Robots()) {
			must(t, w.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID}}))
		}
		for _, thing := range slices.Clone(w.Things()) {
			must(t, w.Apply(world.Input{RemoveThing: &world.RemoveThing{Name: thing.Name}}))
		}
		c := startWith(t, w, 1, nil)
		must(t, c.Do(c.ctx, func(*world.World) error {
			r, err := w.AddRobot(world.AddRobot{Name: "tug", PreferredID: 1, Pose: &geom.Pose{}})
			if err == nil {
				c.park(c.links[r.ID], time.Time{})
			}
			return err
		}))
		call[thingJSON](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 0}`)
		return c
	}
}

// checkHealth demands that time still moves, and that the state is still finite and the books agree.
func (c *core) checkHealth() {
	c.clock.SetPaused(true)
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 12}`)
	c.robots()
	call[[]thingJSON](c, "GET", "/api/v1/things", "")
	must(c.t, c.Do(c.ctx, func(w *world.World) error {
		for _, r := range w.Robots() {
			if l := c.links[r.ID]; l == nil || l.robot != r || r.Parked != slices.Contains(c.parked, l) || !geom.Finite(r.Pose.X, r.Pose.Y, r.Pose.Theta) {
				c.t.Errorf("robot %+v has the link %+v", r.RobotState, l)
			}
		}
		if len(c.links) != len(w.Robots()) {
			c.t.Errorf("%d links for %d robots", len(c.links), len(w.Robots()))
		}
		return nil
	}))
}

var frameSeparator = []byte("\xff|")

// FuzzSocket sends frames of the full protocol, or with a query of the plain one. Raw puts
// them on the wire as they are, with no WebSocket framing.
func FuzzSocket(f *testing.F) {
	var frames [][]byte
	for _, message := range []*simproto.ClientMessage{
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Name: "tug", GroundTruth: true, SharedTopics: []string{"a"}}}},
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Model: "low", Pose: at(1, 1), OrNearby: true, PreferredId: 7, ControlRate: 5, IdleAfter: 1, SharedTopics: []string{"a"}}}},
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Spawn: "dock"}}},
		commandsMessage(2),
		{Body: &simproto.ClientMessage_Observe{Observe: &simproto.Observe{Rate: 50, AllScans: true, ScansOf: []int32{1}}}},
		{Body: &simproto.ClientMessage_Broadcast{Broadcast: &simproto.Broadcast{RobotId: 1, Topic: "a", Data: []byte("x"), Range: 3}}},
		{Body: &simproto.ClientMessage_ResetRobots{}},
		{Body: &simproto.ClientMessage_Leave{Leave: &simproto.Leave{RobotId: 1}}},
	} {
		frame, _ := proto.Marshal(message)
		frames = append(frames, frame)
		f.Add("", false, bytes.Join(frames, frameSeparator))
	}
	twist, _ := proto.Marshal(&simproto.TwistCommand{Linear: 1, Angular: -1})
	f.Add("name=a&x=1&y=2&theta=3&model=low&rate=5", false, twist)
	f.Add("spawn=dock", true, []byte("\x89\x81\x00\x00\x00\x00a\x02\x81\x00\x00\x00\x00\x08\x80\x81\x00\x00\x00\x00\x01"))

	newCore := fuzzedCores(f)
	f.Fuzz(func(t *testing.T, query string, raw bool, script []byte) {
		c := newCore(t)
		var socket *websocket.Conn
		if values, err := url.ParseQuery(query); query == "" {
			socket = c.stream()
		} else if err == nil {
			socket, _ = c.bare(values.Encode())
		}
		if socket != nil {
			// A failed write means that the core has hung up, as it may.
			for frame := range bytes.SplitSeq(script, frameSeparator) {
				if raw {
					_, _ = socket.NetConn().Write(frame)
				} else {
					_ = socket.WriteMessage(websocket.BinaryMessage, frame)
				}
			}
			c.checkHealth()
			_ = socket.NetConn().(interface{ CloseWrite() error }).CloseWrite()
			if reason := closeReason(socket); strings.Contains(reason, "timeout") || strings.Contains(reason, "1011") {
				t.Error(reason)
			}
		}
		c.checkHealth()
	})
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
		var patterns []string
		must(t, c.Do(c.ctx, func(*world.World) error { patterns = slices.Sorted(maps.Keys(c.api())); return nil }))
		send := func(route uint8, body string) {
			method, path, _ := strings.Cut(patterns[int(route)%len(patterns)], " ")
			ctx, cancel := context.WithTimeout(c.ctx, time.Second) // a step may ask for a day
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
				c.bare("x=-2&y=-2") // so that somebody scans
				if status, answer := c.try(parts[0], "/api/v1/"+parts[1], parts[2]); status >= http.StatusInternalServerError || !json.Valid([]byte(answer)) {
					t.Errorf("%d %q", status, answer)
				}
				c.checkHealth()
			})
		}
	}
}
