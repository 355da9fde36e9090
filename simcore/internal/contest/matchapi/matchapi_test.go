package matchapi

import (
	"context"
	"encoding/json"
	"errors"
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

func ask(c *Server, method, path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	c.Routes().Handler().ServeHTTP(answer, httptest.NewRequest(method, path, nil))
	return answer
}

func TestFastStepsAreSkippedButTheLastOneShows(t *testing.T) {
	game, simClock := &counter{}, clock.New(clock.Max)
	view := New("count", simClock)
	host := contest.Host{Clock: simClock, Watchers: []contest.Watcher{view}}
	expect := func(waiting string) {
		t.Helper()
		var got snapshot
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
	simClock.SetPaused(true)
	_ = host.Step(nil)
	_ = host.Step(nil)
	expect("")
}

// lazyDrawer is a counter that is drawn on demand.
type lazyDrawer struct{ counter }

func (g *lazyDrawer) Draw() (picture.Frame, time.Duration) { return g.Picture(), g.Time() }

func TestALazyDrawerIsDrawnOnlyWhenAskedForAndThenOnce(t *testing.T) {
	game, view := &lazyDrawer{}, New("count", clock.New(1))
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
	view := New("count", clock.New(1))
	view.Begin(contest.Kind{}, nil, &lazyDrawer{counter{steps: 3}})
	stopping, stop := context.WithCancel(t.Context())
	stop()
	expect := func(status int, text string) {
		t.Helper()
		answer := httptest.NewRecorder()
		view.Routes().Handler().ServeHTTP(answer, httptest.NewRequestWithContext(stopping, http.MethodGet, "/api/v1/match/final?wait=true", nil))
		if answer.Code != status || !strings.Contains(answer.Body.String(), text) {
			t.Errorf("%d %s", answer.Code, answer.Body)
		}
	}
	expect(http.StatusNoContent, "")
	view.Finish()
	expect(http.StatusOK, `"clock":"3"`)
}

func TestActionsReachTheGameAndNeverBlock(t *testing.T) {
	view := New("count", clock.New(1))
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

type fullDisk struct{}

func (fullDisk) RecordingError() error { return errors.New("the disk is full") }

func TestStatusAndMetricsShowAStoppedRecording(t *testing.T) {
	view := New("count", clock.New(1))
	if status := ask(view, http.MethodGet, "/api/v1/status").Body.String(); strings.Contains(status, "recording") {
		t.Errorf("with no recorder: %s", status)
	}
	view.Recorder = fullDisk{}
	for path, want := range map[string]string{
		"/api/v1/status": `"recording":{"stopped":true,"error":"the disk is full"}`,
		"/metrics":       "paddock_recording_stopped 1",
	} {
		if body := ask(view, http.MethodGet, path).Body.String(); !strings.Contains(body, want) {
			t.Errorf("%s lacks %s", path, want)
		}
	}
}
