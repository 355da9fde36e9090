package viewer

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/clock"
)

// counter is a game whose clock shows its steps.
type counter struct{ steps, pictures int }

func (c *counter) Step([]byte) error   { c.steps++; return nil }
func (c *counter) Time() time.Duration { return time.Duration(c.steps) * time.Second }
func (c *counter) Hash() uint64        { return 0 }
func (c *counter) Field() picture.Field {
	return picture.Field{Actions: []picture.Action{{Name: "kick"}}}
}

func (c *counter) Picture() picture.Frame {
	c.pictures++
	return picture.Frame{Clock: strconv.Itoa(c.steps)}
}

func ask(c *Contest, method, path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	c.Handler().ServeHTTP(answer, httptest.NewRequest(method, path, nil))
	return answer
}

func TestFastStepsAreSkippedButTheLastOneShows(t *testing.T) {
	game, pace := &counter{}, clock.New(clock.Max)
	view := NewContest("count", pace, nil)
	host := contest.Host{Clock: pace, Watchers: []contest.Watcher{view}}
	expect := func(waiting string) {
		t.Helper()
		var got moment
		if err := json.Unmarshal(ask(view, http.MethodGet, "/api/v1/match").Body.Bytes(), &got); err != nil {
			t.Fatal(err)
		}
		if got.Frame.Clock != strconv.Itoa(game.steps) || got.Waiting != waiting {
			t.Errorf("after %d steps: clock %s, waiting %q", game.steps, got.Frame.Clock, got.Waiting)
		}
	}
	host.Begin(contest.Kind{}, nil, game)
	for range 10_000 {
		_ = host.Step(nil)
	}
	if game.pictures > game.steps/2 {
		t.Errorf("%d pictures of %d steps", game.pictures, game.steps)
	}
	host.Announce("players")
	expect("players")
	pace.SetPaused(true)
	_ = host.Step(nil)
	_ = host.Step(nil)
	expect("")
}

// glancer is a counter that is drawn on demand.
type glancer struct{ counter }

func (g *glancer) Glance() (picture.Frame, time.Duration) { return g.Picture(), g.Time() }

func TestGlancerIsDrawnOnlyWhenAskedForAndThenOnce(t *testing.T) {
	game, view := &glancer{}, NewContest("count", clock.New(1), nil)
	host := contest.Host{Watchers: []contest.Watcher{view}}
	host.Begin(contest.Kind{}, nil, game)
	for range 7 {
		_ = host.Step(nil)
	}
	for range 2 {
		if body := ask(view, http.MethodGet, "/api/v1/match").Body.String(); !strings.Contains(body, `"clock":"7"`) || game.pictures != 1 {
			t.Errorf("%d pictures for %s", game.pictures, body)
		}
	}
}

func TestOnlyAFinishedContestHasAFinalMoment(t *testing.T) {
	view := NewContest("count", clock.New(1), nil)
	view.Begin(contest.Kind{}, nil, &glancer{counter{steps: 3}})
	stopping, stop := context.WithCancel(t.Context())
	stop()
	expect := func(status int, text string) {
		t.Helper()
		answer := httptest.NewRecorder()
		view.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(stopping, http.MethodGet, "/api/v1/match/final?wait=true", nil))
		if answer.Code != status || !strings.Contains(answer.Body.String(), text) {
			t.Errorf("%d %s", answer.Code, answer.Body)
		}
	}
	expect(http.StatusNoContent, "")
	view.Finish()
	expect(http.StatusOK, `"clock":"3"`)
}

func TestActionsReachTheGameAndNeverBlock(t *testing.T) {
	view := NewContest("count", clock.New(1), nil)
	press := func(name string, want int) {
		t.Helper()
		if answer := ask(view, http.MethodPost, "/api/v1/match/actions/"+name); answer.Code != want {
			t.Errorf("%s: %d %s, want %d", name, answer.Code, answer.Body, want)
		}
	}
	press("kick", http.StatusNotFound)
	view.Begin(contest.Kind{}, nil, &counter{})
	press("punch", http.StatusNotFound)
	for range waitingActions {
		press("kick", http.StatusAccepted)
	}
	press("kick", http.StatusConflict)
	if name := <-view.Actions; name != "kick" {
		t.Errorf("the game got %q", name)
	}
}
