package api

import (
	"net/http"
	"testing"
)

func TestARobotOfTheFleetShowsItsPath(t *testing.T) {
	c := start(t)
	if status, text := c.Try("POST", "/api/v1/robots", `{"fleet": true, "wanders": true}`); status != http.StatusBadRequest {
		t.Errorf("one that also wanders gives %d %s", status, text)
	}
	if r := call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "r", "x": 0, "y": 0, "fleet": true}`); !r.Fleet || r.State == "disconnected" {
		t.Errorf("it is %+v", r)
	}
	call[any](c, "PATCH", "/api/v1/time", `{"paused": true}`)
	call[robotJSON](c, "PUT", "/api/v1/robots/r/goal", `{"x": 2, "y": 1}`)
	call[any](c, "POST", "/api/v1/time/step", `{"ticks": 100}`)
	if path := call[pathJSON](c, "GET", "/api/v1/robots/r/path", "").Path; len(path) == 0 || path[len(path)-1].X != 2 || path[len(path)-1].Y != 1 {
		t.Errorf("its path is %v", path)
	}
}
