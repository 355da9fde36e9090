// Package matchapi is a contest's HTTP routes, from which the viewer draws its matches.
package matchapi

import (
	"crypto/rand"
	"encoding/json"
	"sync"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/timeapi"
)

const (
	// drawGapFactor times the cost of a picture must pass before the next is drawn. So a
	// match in real time is drawn at every step, and one at full speed is slowed by 1%.
	drawGapFactor = 100
	// maxDrawGap keeps the picture moving however costly it is.
	maxDrawGap = 30 * time.Millisecond
	// waitingActions is how many presses may wait for the game to take them.
	waitingActions = 8
)

// Server shows matches in the viewer. It is a [contest.Audience] on the game's
// goroutine, which at most copies a picture; requests do the encoding.
type Server struct {
	// Actions is for [contest.Host.Actions].
	Actions chan string
	// Recorder, if set before any request comes, is shown in the status and the metrics.
	Recorder timeapi.Recorder

	name     string
	runID    string
	clock    *clock.Clock
	replay   bool
	timeline httpd.Routes
	over     chan struct{} // closed by Finish
	nextDraw time.Time     // belongs to the game's goroutine

	mu     sync.Mutex
	latest *snapshot
	steps  int64
}

// snapshot is what viewers see until the next one. It never changes.
type snapshot struct {
	Serial  int64          `json:"serial"`
	Match   int            `json:"match"` // how many have begun
	Time    float64        `json:"time"`
	Waiting string         `json:"waiting"`
	Frame   *picture.Frame `json:"frame,omitempty"`

	field      *picture.Field
	lazyDrawer contest.LazyDrawer // if set, Frame is yet to be drawn
	replaced   chan struct{}

	encoding sync.Once
	encoded  *httpd.Asset
	err      error
}

// drawn returns the snapshot's exported fields, all filled in.
func (m *snapshot) drawn() *snapshot {
	if m.lazyDrawer == nil {
		return m
	}
	frame, at := m.lazyDrawer.Draw()
	return &snapshot{Serial: m.Serial, Match: m.Match, Time: at.Seconds(), Waiting: m.Waiting, Frame: &frame}
}

func (m *snapshot) asset() (*httpd.Asset, error) {
	m.encoding.Do(func() {
		var body []byte
		body, m.err = json.Marshal(m.drawn())
		m.encoded = httpd.NewAsset("application/json", body)
	})
	return m.encoded, m.err
}

// NewReplay makes the routes of a recording of the named contest. They refuse actions.
func NewReplay(name string, simClock *clock.Clock, timeline timeapi.Timeline) *Server {
	c := New(name, simClock)
	c.replay, c.timeline = true, timeapi.ReplayRoutes(timeline)
	return c
}

// New makes the routes of the named contest, played live.
func New(name string, simClock *clock.Clock) *Server {
	c := &Server{Actions: make(chan string, waitingActions), name: name, runID: rand.Text(), clock: simClock, timeline: timeapi.LiveRoutes(), over: make(chan struct{})}
	c.publish(&snapshot{Waiting: "The match has not begun."})
	return c
}

// Begin implements [contest.Watcher].
func (c *Server) Begin(_ contest.Kind, _ []byte, game contest.Game) {
	c.draw(&snapshot{Match: c.now().Match + 1, field: new(game.Field())}, game)
}

// Stepped implements [contest.Watcher]. It skips steps that come fast, but none while paused.
func (c *Server) Stepped(_ []byte, game contest.Game) {
	c.mu.Lock()
	c.steps++
	latest := c.latest
	c.mu.Unlock()
	if time.Now().After(c.nextDraw) || c.clock.Status().Paused {
		c.draw(&snapshot{Match: latest.Match, field: latest.field}, game)
	}
}

// Waiting implements [contest.Audience]. It always draws the game, so an empty reason just brings the picture up to date.
func (c *Server) Waiting(reason string, last contest.Game) {
	latest := c.now()
	c.draw(&snapshot{Match: latest.Match, field: latest.field, Waiting: reason}, last)
}

// Finish tells viewers that the latest snapshot is the last, because the core is about to exit.
func (c *Server) Finish() { close(c.over) }

func (c *Server) draw(next *snapshot, game contest.Game) {
	if game != nil {
		next.Time = game.Time().Seconds()
		next.lazyDrawer, _ = game.(contest.LazyDrawer)
		if next.lazyDrawer == nil {
			start := time.Now()
			next.Frame = new(game.Picture())
			c.nextDraw = start.Add(min(drawGapFactor*time.Since(start), maxDrawGap))
		}
	}
	c.publish(next)
}

func (c *Server) publish(next *snapshot) {
	next.replaced = make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil {
		next.Serial = c.latest.Serial + 1
		close(c.latest.replaced)
	}
	c.latest = next
}

func (c *Server) now() *snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest
}
