package viewer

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
	// restFactor leaves the game this many times as long to itself as a picture took, so
	// a match in real time is drawn at every step and one flat out loses 1%.
	restFactor = 100
	// longestRest keeps the picture moving however costly it is.
	longestRest = 30 * time.Millisecond
	// waitingActions is how many presses may wait for the game to take them.
	waitingActions = 8
)

// Contest shows matches in the viewer. It is a [contest.Audience] on the game's
// goroutine, which at most copies a picture; requests do the encoding.
type Contest struct {
	// Actions is for [contest.Host.Actions].
	Actions chan string

	name     string
	runID    string
	pace     *clock.Clock
	timeline timeapi.Timeline
	over     chan struct{} // closed by Finish
	restEnds time.Time     // belongs to the game's goroutine

	mu     sync.Mutex
	latest *moment
	steps  int64
}

// moment is what viewers see until the next one. It never changes.
type moment struct {
	Serial  int64          `json:"serial"`
	Match   int            `json:"match"` // how many have begun
	Time    float64        `json:"time"`
	Waiting string         `json:"waiting"`
	Frame   *picture.Frame `json:"frame,omitempty"`

	field    *picture.Field
	glancer  contest.Glancer // if set, Frame is yet to be drawn
	replaced chan struct{}

	encoding sync.Once
	encoded  *httpd.Asset
	err      error
}

// drawn returns the moment's exported fields, all filled in.
func (m *moment) drawn() *moment {
	if m.glancer == nil {
		return m
	}
	frame, at := m.glancer.Glance()
	return &moment{Serial: m.Serial, Match: m.Match, Time: at.Seconds(), Waiting: m.Waiting, Frame: &frame}
}

func (m *moment) asset() (*httpd.Asset, error) {
	m.encoding.Do(func() {
		var body []byte
		body, m.err = json.Marshal(m.drawn())
		m.encoded = httpd.NewAsset("application/json", body)
	})
	return m.encoded, m.err
}

// NewContest makes the viewer of the named contest. Timeline is nil unless this is a replay.
func NewContest(name string, pace *clock.Clock, timeline timeapi.Timeline) *Contest {
	c := &Contest{Actions: make(chan string, waitingActions), name: name, runID: rand.Text(), pace: pace, timeline: timeline, over: make(chan struct{})}
	c.publish(&moment{Waiting: "The match has not begun."})
	return c
}

// Begin implements [contest.Watcher].
func (c *Contest) Begin(_ contest.Kind, _ []byte, game contest.Game) {
	c.draw(&moment{Match: c.now().Match + 1, field: new(game.Field())}, game)
}

// Stepped implements [contest.Watcher]. It skips steps that come fast, but none while paused.
func (c *Contest) Stepped(_ []byte, game contest.Game) {
	c.mu.Lock()
	c.steps++
	latest := c.latest
	c.mu.Unlock()
	if time.Now().After(c.restEnds) || c.pace.Status().Paused {
		c.draw(&moment{Match: latest.Match, field: latest.field}, game)
	}
}

// Waiting implements [contest.Audience]. It always draws the game, so an empty reason just brings the picture up to date.
func (c *Contest) Waiting(reason string, last contest.Game) {
	latest := c.now()
	c.draw(&moment{Match: latest.Match, field: latest.field, Waiting: reason}, last)
}

// Finish tells viewers that the latest moment is the last, because the core is about to exit.
func (c *Contest) Finish() { close(c.over) }

func (c *Contest) draw(next *moment, game contest.Game) {
	if game != nil {
		next.Time = game.Time().Seconds()
		if next.glancer, _ = game.(contest.Glancer); next.glancer == nil {
			start := time.Now()
			next.Frame = new(game.Picture())
			c.restEnds = start.Add(min(restFactor*time.Since(start), longestRest))
		}
	}
	c.publish(next)
}

func (c *Contest) publish(next *moment) {
	next.replaced = make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil {
		next.Serial = c.latest.Serial + 1
		close(c.latest.replaced)
	}
	c.latest = next
}

func (c *Contest) now() *moment {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest
}
