package api

import (
	"net/http"
	"strings"
	"testing"
)

func TestGoalsThatNoRobotCanReachAreRefused(t *testing.T) {
	c := start(t)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "r", "x": 0, "y": 0}`)
	for body, want := range map[string]struct {
		status int
		text   string
	}{
		`{"x": -6, "y": 2.9}`:                        {http.StatusConflict, "is blocked"}, // in a shelf
		`{"x": 200, "y": 0}`:                         {http.StatusConflict, "the goal (200, 0) is"},
		`{"x": 1, "y": 0, "tolerance": 0}`:           {http.StatusBadRequest, "out of range"},
		`{"x": 1, "y": 0, "heading_tolerance": 0.1}`: {http.StatusBadRequest, "needs a heading"},
		`{"x": 1, "y": 0, "tolerance": 0.01}`:        {http.StatusOK, `"goal":{"x":1,`},
	} {
		if status, text := c.Try("PUT", "/api/v1/robots/r/goal", body); status != want.status || !strings.Contains(text, want.text) {
			t.Errorf("%s: %d %s", body, status, text)
		}
	}
}
