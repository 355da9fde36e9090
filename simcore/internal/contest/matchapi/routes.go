package matchapi

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/serve/viewer"
)

// longestPoll is how long a request for a newer snapshot waits before it gets the same one.
const longestPoll = time.Second

// Routes returns every route of a contest's port. They leave access control to package httpd.
func (c *Server) Routes() httpd.Routes {
	routes := httpd.Routes{
		"GET /{$}":                          viewer.ServePage,
		viewer.AssetPattern:                 viewer.ServeAsset,
		"GET /metrics":                      metrics.Handler(c.clock, c.samples),
		"GET /api/v1/status":                c.serveStatus,
		"PATCH /api/v1/time":                c.setTime,
		"POST /api/v1/time/step":            c.stepTime,
		"GET /api/v1/match":                 c.serveSnapshot,
		"GET /api/v1/match/field":           c.serveField,
		"GET /api/v1/match/final":           c.serveFinal,
		"POST /api/v1/match/actions/{name}": c.press,
	}
	maps.Copy(routes, c.timeline)
	return routes
}

func (c *Server) serveStatus(w http.ResponseWriter, _ *http.Request) {
	httpd.JSON(w, http.StatusOK, struct {
		Version string  `json:"version"`
		RunID   string  `json:"run_id"`
		Contest string  `json:"contest"`
		Time    float64 `json:"time"`
		Replay  bool    `json:"replay"`
		timeapi.ClockStatus
		Recording *timeapi.Recording `json:"recording,omitempty"`
	}{buildinfo.Version, c.runID, c.name, c.now().Time, c.replay, timeapi.ClockStatusOf(c.clock), timeapi.RecordingOf(c.Recorder)})
}

func (c *Server) setTime(w http.ResponseWriter, r *http.Request) {
	var change timeapi.Change
	err := httpd.ReadJSON(w, r, &change)
	if err == nil {
		err = change.Apply(c.clock)
	}
	if err != nil {
		httpd.Error(w, http.StatusBadRequest, err.Error())
		return
	}
	c.serveStatus(w, r)
}

func (c *Server) stepTime(w http.ResponseWriter, r *http.Request) {
	ticks, err := timeapi.ReadTicks(w, r)
	if err != nil {
		httpd.Error(w, http.StatusBadRequest, err.Error())
		return
	}
	if c.now().Waiting != "" {
		httpd.Error(w, http.StatusConflict, "no match is under way, so there is nothing to step")
		return
	}
	select {
	case <-c.clock.Step(ticks):
		c.serveStatus(w, r)
	case <-r.Context().Done():
		httpd.Error(w, http.StatusServiceUnavailable, "the core is stopping")
	}
}

// serveSnapshot waits for a snapshot newer than the query's. A viewer asks again only when
// it is ready, so a slow one skips snapshots and nothing queues up for it.
func (c *Server) serveSnapshot(w http.ResponseWriter, r *http.Request) {
	if seen := c.now(); r.URL.Query().Get("after") == strconv.FormatInt(seen.Serial, 10) {
		select {
		case <-seen.replaced:
		case <-time.After(longestPoll):
		case <-r.Context().Done():
		}
	}
	asset, err := c.now().asset()
	if err != nil {
		httpd.Error(w, http.StatusInternalServerError, "the match cannot be drawn: "+err.Error())
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	asset.ServeHTTP(w, r)
}

func (c *Server) serveField(w http.ResponseWriter, _ *http.Request) {
	if field := c.now().field; field != nil {
		httpd.JSON(w, http.StatusOK, field)
		return
	}
	httpd.Error(w, http.StatusNotFound, "no match has begun yet")
}

// serveFinal can wait for Finish. The answer holds the field too, since no request can follow it.
func (c *Server) serveFinal(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("wait") == "true" {
		select {
		case <-c.over:
		case <-r.Context().Done():
		}
	}
	select {
	case <-c.over:
		last := c.now()
		httpd.JSON(w, http.StatusOK, struct {
			RunID  string         `json:"run_id"`
			Moment *snapshot      `json:"moment"`
			Field  *picture.Field `json:"field,omitempty"`
		}{c.runID, last.drawn(), last.field})
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (c *Server) press(w http.ResponseWriter, r *http.Request) {
	name, field := r.PathValue("name"), c.now().field
	switch {
	case c.replay:
		timeapi.RefuseChange(w, r)
	case field == nil || !slices.ContainsFunc(field.Actions, func(action picture.Action) bool { return action.Name == name }):
		httpd.Error(w, http.StatusNotFound, fmt.Sprintf("the match has no action %q: /api/v1/match/field lists those it has", name))
	default:
		select {
		case c.Actions <- name:
			w.WriteHeader(http.StatusAccepted)
		default:
			httpd.Error(w, http.StatusConflict, "the match has yet to take the earlier actions: let time run")
		}
	}
}

func (c *Server) samples() []metrics.Sample {
	c.mu.Lock()
	defer c.mu.Unlock()
	samples := []metrics.Sample{
		metrics.Gauge("simulated_seconds", "The simulated time.", c.latest.Time),
		metrics.Counter("ticks", "Ticks simulated.", c.steps),
		metrics.Counter("matches", "Matches begun.", int64(c.latest.Match)),
	}
	if c.Recorder != nil {
		samples = append(samples, metrics.RecordingStopped(c.Recorder.RecordingError() != nil))
	}
	return samples
}
