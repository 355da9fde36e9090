// Package stackclock makes a stack's own clocks and timed waits follow the world's time. It
// publishes a clock in shared memory, which the library in preload gives to the stack's
// processes, and measures whether those keep up.
package stackclock

import (
	"sync"
	"time"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
)

// These are simulated times. Above real time they grow with the speed, since what they
// allow for is the jitter of the network and the scheduler.
const (
	// lead is how far the clock runs past the latest tick before it waits for the next.
	lead = 30 * time.Millisecond
	// An error within tolerance is left alone, so that a wait needs only one slice. A larger
	// one is made up over about slewTime, and a clock that is more than leapBeyond behind leaps.
	tolerance  = 10 * time.Millisecond
	slewTime   = 200 * time.Millisecond
	leapBeyond = 50 * time.Millisecond
)

// Clock is the stack's clock. It never goes back. Any goroutine may use it.
type Clock struct {
	kernel  func() time.Duration // the kernel's monotonic time
	id      int                  // of the shared memory
	library string

	mu      sync.Mutex
	page    *page
	setting setting
	speed   float64 // the world's, when it is not paused
	paused  bool
	// The clock aims at the world's time plus offset, which it had reached as of the latest tick.
	offset, target time.Duration
	awaited        bool // lockstep waits for this stack
	ranOn          bool // since the latest tick, it has run without the world
	// Until the kernel's time releasedUntil, the clock runs in real time.
	releasedUntil time.Duration
}

// newClock returns a clock that stands at the kernel's time, until Join.
func newClock(p *page, kernel func() time.Duration) *Clock {
	now := kernel()
	c := &Clock{kernel: kernel, page: p, setting: setting{real: now, base: now, limit: now}, speed: 1, paused: true}
	p.magic = magic
	c.update(func(time.Duration) {})
	return c
}

// RunUntilJoin lets the clock run in real time, for a stack that must start before its robot can join.
func (c *Clock) RunUntilJoin() { c.update(func(time.Duration) { c.paused, c.awaited = false, true }) }

// Join ties the clock, wherever it stands, to a world whose time is seconds.
func (c *Clock) Join(seconds float64, pace *simproto.Pace) {
	c.update(func(now time.Duration) {
		c.offset, c.target, c.awaited = now-rosconv.Seconds(seconds), now, false
		c.setPace(pace)
	})
}

// SetPace notes a change of the world's speed, or a pause.
func (c *Clock) SetPace(pace *simproto.Pace) { c.update(func(time.Duration) { c.setPace(pace) }) }

func (c *Clock) setPace(pace *simproto.Pace) {
	if pace.GetSpeed() > 0 {
		c.speed = pace.GetSpeed()
	}
	c.paused = pace.GetPaused()
}

// Tick notes the world's newest time. If awaited, the world stands still until the stack
// answers, and so the stack's timers must run on without it.
func (c *Clock) Tick(seconds float64, awaited bool) {
	c.update(func(now time.Duration) {
		world := rosconv.Seconds(seconds)
		if c.ranOn {
			c.offset = max(c.offset, now-world)
		}
		c.target, c.awaited, c.ranOn = world+c.offset, awaited, awaited
	})
}

// Leave stops the clock, as the world is out of reach.
func (c *Clock) Leave() { c.update(func(time.Duration) { c.paused = true }) }

// Release lets the clock run in real time from now on, so that a stack can shut down
// whatever the world does.
func (c *Clock) Release() { c.ReleaseFor(noLimit / 2) }

// ReleaseFor is Release for a stack that may choose to carry on. After that long, it follows the world again.
func (c *Clock) ReleaseFor(span time.Duration) {
	c.update(func(time.Duration) { c.releasedUntil = max(c.releasedUntil, c.kernel()+span) })
}

// update applies a change, which is given the clock's time, and steers the clock from there.
func (c *Clock) update(change func(now time.Duration)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.page.write(func() setting {
		kernel := c.kernel()
		now, target := c.setting.at(kernel), c.target
		change(now)
		c.setting = c.steer(now, c.target != target)
		if left := c.releasedUntil - kernel; left > 0 {
			c.setting, c.ranOn = setting{base: now, limit: now + left, rate: 1, waitRate: 1}, true
		}
		c.setting.real = kernel
		return c.setting
	})
}

// steer can judge the clock's error only if a tick has just come.
func (c *Clock) steer(now time.Duration, ticked bool) setting {
	scaled := func(d time.Duration) time.Duration { return time.Duration(float64(d) * max(1, c.speed)) }
	s := setting{base: now, limit: max(now, c.target+scaled(lead)), rate: c.speed, waitRate: c.speed}
	switch behind := c.target - now; {
	case !ticked:
	case behind > scaled(leapBeyond), behind > 0 && (c.paused || c.awaited):
		s.base = c.target
	case behind.Abs() > scaled(tolerance):
		s.rate *= max(0.5, 1+float64(behind)/float64(scaled(slewTime)))
	}
	switch {
	case c.paused:
		s.rate = 0
	case c.awaited:
		s.rate, s.limit = min(1, c.speed), noLimit
	}
	return s
}

// Monotonic returns what the stack's monotonic clock shows.
func (c *Clock) Monotonic() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.setting.at(c.kernel())
}

// Now returns what the stack takes for the time of day.
func (c *Clock) Now() time.Time { return time.Unix(0, int64(c.Monotonic()+c.page.realtime)) }

// Speed returns the multiple of real time at which the clock runs when it does not stand.
func (c *Clock) Speed() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.setting.waitRate
}
