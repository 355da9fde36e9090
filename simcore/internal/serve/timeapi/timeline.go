package timeapi

import (
	"context"
	"fmt"
	"net/http"

	"paddock/simcore/internal/serve/httpd"
)

// Timeline is a recording that is being played. Any goroutine may call its methods.
type Timeline interface {
	State() Replay
	// Seek returns once watchers can see the moment at position, which is within the duration.
	Seek(ctx context.Context, position float64) error
}

// Replay says how far a recording has been played. Times are seconds from its start.
type Replay struct {
	Duration float64 `json:"duration"`
	Position float64 `json:"position"`
	Marks    []Mark  `json:"marks"`
}

// Mark is a moment worth finding again.
type Mark struct {
	Time float64  `json:"time"`
	Kind MarkKind `json:"kind"`
	Text string   `json:"text"`
}

// MarkKind says what happened at a mark.
type MarkKind string

// The kinds of mark.
const (
	Collision MarkKind = "collision"
	Call      MarkKind = "call"  // of a referee
	Event     MarkKind = "event" // of a scenario, or the early end of a recording
	Goal      MarkKind = "goal"  // a scenario's robot is given one, reaches it or misses it
)

const (
	statePattern = "GET /api/v1/replay"
	seekPattern  = "PUT /api/v1/replay"
)

// LiveRoutes returns the timeline's routes for a core that has none. They answer 404.
func LiveRoutes() httpd.Routes {
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		httpd.Error(w, http.StatusNotFound, "this core is live: only simcore replay has a timeline")
	}
	return httpd.Routes{statePattern: refuse, seekPattern: refuse}
}

// ReplayRoutes returns the timeline's routes.
func ReplayRoutes(timeline Timeline) httpd.Routes {
	route := func(act func(http.ResponseWriter, *http.Request, Timeline) error) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if err := act(w, r, timeline); err != nil {
				httpd.Error(w, http.StatusBadRequest, err.Error())
				return
			}
			state := timeline.State()
			if state.Marks == nil || r.URL.Query().Get("marks") == "false" {
				state.Marks = []Mark{}
			}
			httpd.JSON(w, http.StatusOK, state)
		}
	}
	return httpd.Routes{
		statePattern: route(func(http.ResponseWriter, *http.Request, Timeline) error { return nil }),
		seekPattern:  route(seek),
	}
}

func seek(w http.ResponseWriter, r *http.Request, timeline Timeline) error {
	request := struct {
		Position float64 `json:"position"`
	}{Position: -1}
	if err := httpd.ReadJSON(w, r, &request); err != nil {
		return err
	}
	if duration := timeline.State().Duration; request.Position < 0 || request.Position > duration {
		return fmt.Errorf("give a position from 0 to %g seconds", duration)
	}
	return timeline.Seek(r.Context(), request.Position)
}

// RefuseChange answers a request that would change what a replay shows.
func RefuseChange(w http.ResponseWriter, _ *http.Request) {
	httpd.Error(w, http.StatusConflict, "this is a replay, which cannot be changed: only its speed and position can")
}
