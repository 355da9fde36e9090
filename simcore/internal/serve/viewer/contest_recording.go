package viewer

import (
	"encoding/json"
	"net/http"

	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/serve/timeapi"
)

// RecordedHandler is Handler for a contest that is being recorded, which its status and metrics then show.
func (c *Contest) RecordedHandler(recorder timeapi.Recorder) http.Handler {
	mux, plain := http.NewServeMux(), c.Handler()
	mux.Handle("/", plain)
	mux.Handle("GET /metrics", metrics.Handler(c.pace, func() []metrics.Sample {
		return append(c.samples(), metrics.RecordingStopped(recorder.RecordingError() != nil))
	}))
	for _, pattern := range []string{"GET /api/v1/status", "PATCH /api/v1/time", "POST /api/v1/time/step"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			plain.ServeHTTP(statusWriter{w, recorder}, r)
		})
	}
	return mux
}

// statusWriter adds the recording to a status, which comes in one write. A refusal passes unchanged.
type statusWriter struct {
	http.ResponseWriter
	recorder timeapi.Recorder
}

func (w statusWriter) Write(body []byte) (int, error) {
	var status map[string]any
	if json.Unmarshal(body, &status) != nil || status["run_id"] == nil {
		return w.ResponseWriter.Write(body)
	}
	status["recording"] = timeapi.RecordingOf(w.recorder)
	return len(body), json.NewEncoder(w.ResponseWriter).Encode(status)
}

// Unwrap lets an [http.ResponseController] reach the connection.
func (w statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
