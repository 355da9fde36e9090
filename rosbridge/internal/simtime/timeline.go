// Package simtime gives a ROS graph one time that never turns back, whatever becomes
// of the core and the bridges, and publishes it as /clock.
package simtime

import (
	"time"

	"paddock/internal/rosconv"
)

// wallSlack is how far stamps may trail the wall clock before they are pulled up to it.
// Within it they keep the core's even spacing, and not the network's jitter.
const wallSlack = 20 * time.Millisecond

// Timeline maps the core's seconds to stamps, which count from ROS's epoch.
type Timeline struct {
	wall   func() time.Time
	offset time.Duration
	now    time.Duration
	unique time.Duration
}

// NewTimeline follows simulated time, or the wall clock if one is given.
func NewTimeline(wall func() time.Time) *Timeline { return &Timeline{wall: wall} }

// Restart declares a new run of the core, whose time of seconds is where the old one stopped.
func (t *Timeline) Restart(seconds float64) { t.offset = t.now - rosconv.Seconds(seconds) }

// Advance notes the newest time that the core has reached.
func (t *Timeline) Advance(seconds float64) {
	if t.wall != nil {
		lag := time.Duration(t.wall().UnixNano()) - t.Stamp(seconds)
		if lag < 0 || lag > wallSlack {
			t.offset += lag
		}
	}
	t.now = max(t.now, t.Stamp(seconds))
}

// Stamp converts a time of the core's present run.
func (t *Timeline) Stamp(seconds float64) time.Duration { return rosconv.Seconds(seconds) + t.offset }

// Offset returns what Stamp adds to the core's time.
func (t *Timeline) Offset() time.Duration { return t.offset }

// Now returns the newest stamp.
func (t *Timeline) Now() time.Duration { return t.now }

// Unique returns a stamp for a message that no tick caused. Each is later than the one
// before, also while time stands still.
func (t *Timeline) Unique() time.Duration {
	t.unique = max(t.unique+1, t.now)
	if t.wall != nil {
		t.unique = max(t.unique, time.Duration(t.wall().UnixNano()))
	}
	return t.unique
}
