// Package timeapi is the part of the HTTP API that fleets and contests share: pausing and
// speeding up simulated time, and a replay's timeline.
package timeapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
)

// maxStepTicks is a simulated day of a fleet.
const maxStepTicks = 8_640_000

// ClockStatus is a clock's part of the status.
type ClockStatus struct {
	Paused         bool    `json:"paused"`
	Speed          any     `json:"speed"` // a number, "max" or "auto"
	RealTimeFactor float64 `json:"real_time_factor"`
	TickCost       float64 `json:"tick_cost"`
}

// ClockStatusOf describes what the clock is doing.
func ClockStatusOf(c *clock.Clock) ClockStatus {
	status := c.Status()
	described := ClockStatus{status.Paused, status.Speed, status.RealTimeFactor, status.TickCost.Seconds()}
	switch status.Speed {
	case clock.Max:
		described.Speed = "max"
	case clock.Auto:
		described.Speed = "auto"
	}
	return described
}

// Change is the body of PATCH /api/v1/time.
type Change struct {
	Paused *bool           `json:"paused"`
	Speed  json.RawMessage `json:"speed"`
}

// Apply sets what the change names, or nothing if it is wrong.
func (change Change) Apply(c *clock.Clock) error {
	if change.Speed != nil {
		speed, err := clock.ParseSpeed(strings.Trim(string(change.Speed), `"`))
		if err != nil {
			return err
		}
		c.SetSpeed(speed)
	}
	if change.Paused != nil {
		c.SetPaused(*change.Paused)
	}
	return nil
}

// ReadTicks reads the body of POST /api/v1/time/step.
func ReadTicks(w http.ResponseWriter, r *http.Request) (int, error) {
	request := struct {
		Ticks int `json:"ticks"`
	}{Ticks: 1}
	err := httpd.ReadJSON(w, r, &request)
	if err == nil && (request.Ticks < 1 || request.Ticks > maxStepTicks) {
		err = fmt.Errorf("ticks is %d, but must be from 1 to %d", request.Ticks, maxStepTicks)
	}
	return request.Ticks, err
}
