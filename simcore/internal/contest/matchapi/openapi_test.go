package matchapi

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/serve/timeapi"
)

// fixedTimeline is a timeline with nothing behind it.
type fixedTimeline struct{ position float64 }

func (t *fixedTimeline) State() timeapi.Replay {
	return timeapi.Replay{Duration: 10, Position: t.position, Marks: []timeapi.Mark{{Time: 2, Kind: timeapi.Collision, Text: "a hit b"}}}
}

func (t *fixedTimeline) Seek(_ context.Context, position float64) error {
	t.position = position
	return nil
}

// still is a game in which nothing happens, with every key of a picture in use.
type still struct{}

func (still) Step([]byte) error   { return nil }
func (still) Time() time.Duration { return 0 }
func (still) Hash() uint64        { return 0 }
func (still) Field() picture.Field {
	return picture.Field{Actions: []picture.Action{{Name: "kick", Label: "Kick"}}}
}

func (still) Picture() picture.Frame {
	shape := picture.Shape{Kind: picture.Line, At: [3]float32{1}, Size: [3]float32{1}, Yaw: 1, Quat: [4]float32{1}, Points: [][2]float32{{}}, Text: "a"}
	return picture.Frame{Shapes: []picture.Shape{shape}, Sides: []picture.Side{{Detail: "a"}}, Calls: []picture.Call{{}}}
}

func TestOpenAPIOfAContest(t *testing.T) {
	simClock := clock.New(1)
	live, replay := New("still", simClock), NewReplay("still", simClock, &fixedTimeline{})
	host := contest.Host{Clock: simClock, Watchers: []contest.Watcher{live}}
	host.Begin(contest.Kind{}, nil, still{})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for host.Wait(ctx, time.Millisecond) == nil {
			_ = host.Step(nil)
		}
	})
	defer running.Wait()
	defer stop()
	servetest.CheckOpenAPI(t, "contest", live.Routes(), func(path string) (http.Handler, string) {
		if strings.HasSuffix(path, "/replay") {
			return replay.Routes().Handler(), path
		}
		return live.Routes().Handler(), strings.Replace(path, "{name}", "kick", 1)
	})
}
