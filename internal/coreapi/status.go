package coreapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// statusTimeout is far longer than simcore takes between two ticks.
const statusTimeout = 5 * time.Second

// Status holds the fields of simcore's status that programs use. The routes that control time answer
// with a status too.
type Status struct {
	Version        string
	RunID          string `json:"run_id"`
	Time           float64
	Paused         bool
	Speed          any     // a number, "max" or "auto"
	RealTimeFactor float64 `json:"real_time_factor"`
	Replay         bool
	Contest        string
	Lockstep       bool
	WaitingFor     []string `json:"waiting_for"`
	Robots         int
	Slowed         *Slowed    // nil unless a stack holds the world below real time
	Recording      *Recording // nil if nothing is recorded

	// JSON is the complete response.
	JSON json.RawMessage `json:"-"`
}

// Slowed names the robot whose stack is shortest of CPU time, and the speed at which it keeps up.
type Slowed struct {
	Speed float64
	Robot string
}

// Recording says how a core's recording is doing.
type Recording struct {
	Stopped bool
	Error   string
}

// Status fetches the status. Unlike /healthz, it is answered by the goroutine that steps the world, so
// it shows that the simulation is responsive.
func (c Client) Status(ctx context.Context) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	return c.CallForStatus(ctx, http.MethodGet, "status", nil)
}

// CallForStatus is Call for a route that answers with the status.
func (c Client) CallForStatus(ctx context.Context, method, path string, body any) (status Status, err error) {
	if err := c.Call(ctx, method, path, body, &status.JSON); err != nil {
		return status, err
	}
	if json.Unmarshal(status.JSON, &status) != nil || status.RunID == "" {
		return status, c.unreachable(NotACore, "its answer is not a core's status")
	}
	return status, nil
}

func (s Status) String() string {
	state := "running"
	if s.Paused {
		state = "paused"
	}
	text := fmt.Sprintf("%.2f s, %s, speed %v, real-time factor %.2f", s.Time, state, s.Speed, s.RealTimeFactor)
	if s.Slowed != nil {
		text += fmt.Sprintf(", slowed for the stack of %q", s.Slowed.Robot)
	}
	switch {
	case s.Recording == nil:
		return text
	case s.Recording.Stopped:
		return fmt.Sprintf("%s, recording stopped: %q", text, s.Recording.Error)
	}
	return text + ", recording"
}
