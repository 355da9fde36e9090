package server

import (
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/mapview"
	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/serve/viewer"
	"paddock/simcore/internal/sim/world"
)

// api returns every route, by their patterns.
func (s *Server) api() map[string]http.HandlerFunc {
	terrain := s.world.Map()
	plan := s.world.Site().Plan(s.world.Setup().Models[0].Body.Height)
	routes := map[string]http.HandlerFunc{
		"GET /api/v1/status":                 query(s, s.status),
		"PATCH /api/v1/time":                 change(s, s.setTime),
		"POST /api/v1/time/step":             s.stepTime,
		"POST /api/v1/reset":                 change(s, s.reset),
		"GET /api/v1/robots":                 query(s, s.listRobots),
		"POST /api/v1/robots":                change(s, s.addRobot),
		"GET /api/v1/robots/{robot}":         changeRobot(s, func(*world.Robot, struct{}) error { return nil }),
		"DELETE /api/v1/robots/{robot}":      query(s, s.removeRobot),
		"PUT /api/v1/robots/{robot}/pose":    changeRobot(s, s.moveRobot),
		"PUT /api/v1/robots/{robot}/goal":    changeRobot(s, s.setGoal),
		"DELETE /api/v1/robots/{robot}/goal": changeRobot(s, s.clearGoal),
		"PUT /api/v1/robots/{robot}/command": changeRobot(s, s.world.Drive),
		"PUT /api/v1/robots/{robot}/faults":  changeRobot(s, s.setFaults),
		"GET /api/v1/things":                 query(s, s.listThings),
		"PUT /api/v1/things/{name}":          change(s, s.putBox),
		"DELETE /api/v1/things/{name}":       query(s, s.removeThing),
		"PUT /api/v1/things/{name}/door":     change(s, s.setDoor),
		"GET /api/v1/models":                 query(s, s.listModels),
		"GET /api/v1/places":                 query(s, s.listPlaces),
		"GET /api/v1/map.yaml":               s.serveMap,
		"GET /api/v1/map.pgm":                s.serveMap,
		"GET /api/v1/map/plan":               lazyAsset("application/json", func() []byte { return mapview.Plan(terrain, plan) }),
		"GET /api/v1/map/mesh":               lazyAsset("application/octet-stream", func() []byte { return mapview.Mesh(terrain) }),
		"GET /metrics":                       metrics.Handler(s.clock, s.samples),
		"GET " + simproto.StreamPath:         s.serveStream,
		"GET /{$}":                           s.serveRoot,
	}
	for pattern := range routes {
		if s.options.Timeline != nil && !strings.HasPrefix(pattern, "GET ") && !strings.Contains(pattern, "/api/v1/time") {
			routes[pattern] = timeapi.RefuseChange
		}
	}
	maps.Copy(routes, timeapi.ReplayRoutes(s.options.Timeline))
	routes[viewer.AssetPattern] = viewer.ServeAsset
	return routes
}

func (s *Server) route() {
	for pattern, handler := range s.api() {
		s.mux.HandleFunc(pattern, handler)
	}
}

func (s *Server) serveRoot(w http.ResponseWriter, r *http.Request) {
	switch {
	case !websocket.IsWebSocketUpgrade(r):
		viewer.ServePage(w, r)
	case s.options.Timeline != nil:
		timeapi.RefuseChange(w, r)
	default:
		s.serveBare(w, r)
	}
}

// lazyAsset makes its body when first asked, on that request's goroutine.
func lazyAsset(contentType string, body func() []byte) http.HandlerFunc {
	asset := sync.OnceValue(func() *httpd.Asset { return httpd.NewAsset(contentType, body()) })
	return func(w http.ResponseWriter, r *http.Request) { asset().ServeHTTP(w, r) }
}

// preparer is a body with slow work that must be kept off the world's goroutine.
type preparer interface{ prepare(*world.World) }

// change makes a handler that reads a JSON body, runs f on the world's goroutine, and
// answers with its result. That must share nothing with the world.
func change[Body any](s *Server, f func(*http.Request, Body) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		var result any
		err := httpd.ReadJSON(w, r, &body)
		if err == nil {
			if slow, ok := any(body).(preparer); ok {
				slow.prepare(s.world)
			}
			err = s.Do(r.Context(), func(*world.World) (err error) {
				result, err = f(r, body)
				return err
			})
		}
		switch {
		case err != nil:
			refuse(w, err)
		case result == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			httpd.JSON(w, http.StatusOK, result)
		}
	}
}

// query is change for a route that takes no body.
func query(s *Server, f func(*http.Request) (any, error)) http.HandlerFunc {
	return change(s, func(r *http.Request, _ struct{}) (any, error) { return f(r) })
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, world.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, world.ErrNameTaken), errors.Is(err, world.ErrBlocked), errors.Is(err, world.ErrLimit):
		status = http.StatusConflict
	case errors.Is(err, errStopped):
		status = http.StatusServiceUnavailable
	}
	httpd.Error(w, status, explain(err))
}
