package server

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/serve/viewer"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// operations returns what docs/openapi.yaml gives that tag, by the routes' patterns.
func operations(t *testing.T, tag string) map[string]*openapi3.Operation {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromFile(filepath.Join(testenv.Root(), "docs", "openapi.yaml"))
	must(t, err)
	must(t, document.Validate(t.Context()))
	for _, schema := range document.Components.Schemas {
		schema.Value.AdditionalProperties.Has = new(false) // so that a key which the file lacks fails
	}
	found := map[string]*openapi3.Operation{}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			if slices.Contains(operation.Tags, tag) && path != "/healthz" { // package httpd answers that
				found[method+" "+path] = operation
			}
		}
	}
	return found
}

// holdToFile demands the same routes in both, then sends each the file's example and checks
// the answer against the file. Target gives the handler and path to use.
func holdToFile(t *testing.T, tag string, routes map[string]http.HandlerFunc, target func(path string) (http.Handler, string)) {
	documented := operations(t, tag)
	var served []string
	for pattern := range routes {
		served = append(served, strings.NewReplacer("{$}", "", "...", "").Replace(pattern))
	}
	slices.Sort(served)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(documented)), served); diff != "" {
		t.Fatalf("routes (-docs/openapi.yaml +served):\n%s", diff)
	}
	slices.Reverse(served) // deletions last
	for _, pattern := range served {
		operation := documented[pattern]
		if operation.Responses.Status(http.StatusSwitchingProtocols) != nil {
			continue
		}
		var body []byte
		if operation.RequestBody != nil {
			body, _ = json.Marshal(operation.RequestBody.Value.Content.Get("application/json").Example)
		}
		method, path, _ := strings.Cut(pattern, " ")
		handler, path := target(strings.Replace(path, "{file}", "main.js", 1))
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest(method, path, bytes.NewReader(body)))
		checkAnswer(t, pattern, operation.Responses.Status(answer.Code), answer)
	}
}

func checkAnswer(t *testing.T, pattern string, documented *openapi3.ResponseRef, answer *httptest.ResponseRecorder) {
	contentType := answer.Header().Get("Content-Type")
	switch {
	case documented == nil:
		t.Errorf("%s: the example got %d %s", pattern, answer.Code, answer.Body)
	case len(documented.Value.Content) == 0:
	case documented.Value.Content.Get(contentType) == nil:
		t.Errorf("%s: the file does not have the type %q", pattern, contentType)
	case contentType == "application/json":
		var value any
		must(t, json.Unmarshal(answer.Body.Bytes(), &value))
		if err := documented.Value.Content.Get(contentType).Schema.Value.VisitJSON(value); err != nil {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

// tape is a timeline with nothing behind it.
type tape struct{ position float64 }

func (t *tape) State() timeapi.Replay {
	return timeapi.Replay{Duration: 10, Position: t.position, Marks: []timeapi.Mark{{Time: 2, Kind: timeapi.Collision, Text: "a hit b"}}}
}

func (t *tape) Seek(_ context.Context, position float64) error {
	t.position = position
	return nil
}

func TestOpenAPIOfAFleet(t *testing.T) {
	live := start(t, 1, nil)
	replay := start(t, 1, func(o *Options) { o.Timeline = &tape{} })
	door := world.ThingSpec{Name: "gate", Kind: world.Door, Body: model.Box(1, 0.05, 2), Pose: geom.Pose{X: -3, Y: 3}, Door: world.DoorSpec{Swing: 1, Duration: 1}}
	withDoor, err := world.New(site.New(room()), world.Setup{Things: []world.ThingSpec{door}}, 1)
	must(t, err)
	defer withDoor.Close()
	doors := New(withDoor, clock.New(1), DefaultOptions())
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = doors.Run(ctx) })
	defer running.Wait()
	defer stop()

	var routes map[string]http.HandlerFunc
	must(t, live.Do(ctx, func(w *world.World) error {
		routes = live.api()
		_, err := w.AddRobot(world.AddRobot{Name: "first", Pose: &geom.Pose{}})
		return err
	}))
	holdToFile(t, "fleet", routes, func(path string) (http.Handler, string) {
		switch {
		case strings.HasSuffix(path, "/replay"):
			return replay, path
		case strings.HasSuffix(path, "/door"), strings.HasSuffix(path, "/reset"): // a reset would take the crate away
			return doors, strings.Replace(path, "{name}", "gate", 1)
		}
		return live, strings.NewReplacer("{robot}", "first", "{name}", "crate").Replace(path)
	})
}

// still is a game in which nothing happens, with every key of a picture in use.
type still struct{}

func (still) Step([]byte) error   { return nil }
func (still) Time() time.Duration { return 0 }
func (still) Hash() uint64        { return 0 }
func (still) Field() picture.Field {
	return picture.Field{Actions: []picture.Action{{Name: "kick", Label: "Kick"}}}
}

func (still) Picture() picture.Frame {
	shape := picture.Shape{Kind: picture.Line, At: [3]float32{1}, Size: [3]float32{1}, Yaw: 1, Quat: [4]float32{1}, Points: [][2]float32{{}}, Text: "a"}
	return picture.Frame{Shapes: []picture.Shape{shape}, Sides: []picture.Side{{Detail: "a"}}, Calls: []picture.Call{{}}}
}

func TestOpenAPIOfAContest(t *testing.T) {
	pace := clock.New(1)
	live, replay := viewer.NewContest("still", pace, nil), viewer.NewContest("still", pace, &tape{})
	host := contest.Host{Clock: pace, Watchers: []contest.Watcher{live}}
	host.Begin(contest.Kind{}, nil, still{})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for host.Wait(ctx, time.Millisecond) == nil {
			_ = host.Step(nil)
		}
	})
	defer running.Wait()
	defer stop()
	holdToFile(t, "contest", live.Routes(), func(path string) (http.Handler, string) {
		if strings.HasSuffix(path, "/replay") {
			return replay.Handler(), path
		}
		return live.Handler(), strings.Replace(path, "{name}", "kick", 1)
	})
}

func TestAReplayRefusesChanges(t *testing.T) {
	replay := start(t, 1, func(o *Options) { o.Timeline = &tape{} })
	for request, want := range map[string]int{
		`POST /api/v1/reset `:                     http.StatusConflict,
		`PUT /api/v1/things/crate {"x":1,"y":1}`:  http.StatusConflict,
		`DELETE /api/v1/robots/1 `:                http.StatusConflict,
		`PATCH /api/v1/time {"paused":true}`:      http.StatusOK,
		`PUT /api/v1/replay {"position":10}`:      http.StatusOK,
		`PUT /api/v1/replay {"position":10.1}`:    http.StatusBadRequest,
		`PUT /api/v1/replay {"position":"start"}`: http.StatusBadRequest,
		`PUT /api/v1/replay `:                     http.StatusBadRequest,
	} {
		parts, answer := strings.SplitN(request, " ", 3), httptest.NewRecorder()
		replay.ServeHTTP(answer, httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2])))
		if answer.Code != want {
			t.Errorf("%s: %d %s, want %d", request, answer.Code, answer.Body, want)
		}
	}
}
