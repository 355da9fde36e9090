// Package clock paces simulated time against the wall clock: real time, scaled,
// unlimited, paused or stepped. The fleet and the contests share it.
package clock

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Max is the speed at which ticks follow each other with no wait.
var Max = math.Inf(1)

const (
	// Auto is the speed that means real time, and says that its owner may set a lower limit.
	Auto = -1.0
	// MinSpeed keeps the wait for one tick within what a time.Duration holds.
	MinSpeed = 0.001
	// defaultCatchUp is how much lost wall time is made up by running fast. The rest
	// is given up, so that overload slows simulated time instead of causing bursts.
	defaultCatchUp = 250 * time.Millisecond
	// window is the wall time that Status averages over.
	window = 2 * time.Second
)

// ParseSpeed reads a multiple of real time, "max" or "auto".
func ParseSpeed(text string) (float64, error) {
	switch strings.ToLower(text) {
	case "max":
		return Max, nil
	case "auto":
		return Auto, nil
	}
	speed, err := strconv.ParseFloat(text, 64)
	if err != nil || !(speed >= MinSpeed) {
		return 0, fmt.Errorf("%q is not a speed: give a multiple of real time from %g up, such as 0.5 or 4, or max, or auto", text, MinSpeed)
	}
	return speed, nil
}

// FromSeconds converts a time as the protocol and the API give it, to the nearest nanosecond.
func FromSeconds(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }

// Status is what a clock is doing.
type Status struct {
	Paused         bool
	Stepping       bool          // paused, but ticks that Step allowed have yet to run
	Speed          float64       // as asked for; may be Max or Auto
	Pace           float64       // the multiple of real time that results, within the limit; may be Max
	RealTimeFactor float64       // simulated seconds per wall second, lately
	TickCost       time.Duration // mean wall time from a tick's release to its end
}

// Clock decides when each tick may run. One goroutine calls Wait or Sleep; any may call the rest.
type Clock struct {
	changed chan struct{} // wakes Wait after a setting changes
	timer   *time.Timer

	mu       sync.Mutex
	alarm    *alarm // nil until Sleep has made one
	speed    float64
	limit    float64 // on the speed
	catchUp  time.Duration
	paused   bool
	steps    int             // ticks still allowed while paused
	stepped  []chan struct{} // closed once those ticks have run
	last     time.Time       // when the latest tick was due; zero starts the schedule afresh
	released time.Time       // when Wait or Sleep last returned
	meter    meter
	pauses   pauses
}

// New returns a running clock. Speed is a multiple of real time, Max or Auto.
func New(speed float64) *Clock {
	return &Clock{speed: speed, limit: Max, catchUp: defaultCatchUp, changed: make(chan struct{}, 1), timer: time.NewTimer(0)}
}

// Wait blocks until a tick of the given simulated length may run, or ctx ends.
// It runs the functions that arrive on work meanwhile, so that the caller's state
// stays reachable while time is paused. Work may be nil.
func (c *Clock) Wait(ctx context.Context, tick time.Duration, work <-chan func()) error {
	c.EndTick()
	for {
		delay, err := c.serve(ctx, tick, work)
		if delay <= 0 {
			return err
		}
		c.timer.Reset(delay)
		select {
		case <-c.timer.C:
		case <-c.changed:
		case <-ctx.Done():
		case do := <-work:
			do()
		}
	}
}

// Sleep is Wait with fewer wake-ups. It oversleeps if other goroutines keep every processor busy, since an idle one
// notices its alarm. Work that arrives meanwhile may be left until just before the tick, unless its sender then calls Wake.
func (c *Clock) Sleep(ctx context.Context, tick time.Duration, work <-chan func()) error {
	c.EndTick()
	for {
		delay, err := c.serve(ctx, tick, work)
		switch {
		case delay <= 0:
			return err
		case c.alarm == nil: // only this goroutine sets it
			alarm := newAlarm()
			if alarm == nil {
				return c.Wait(ctx, tick, work)
			}
			c.mu.Lock()
			c.alarm = alarm
			c.mu.Unlock()
		case len(work) == 0: // Otherwise senders may be waiting for room.
			c.alarm.sleep(ctx, delay)
		}
	}
}

// Wake has Sleep run its work now.
func (c *Clock) Wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.alarm != nil {
		c.alarm.interrupt()
	}
}

// serve runs the work that has arrived, and then admits the tick. The delay is zero if there is an error.
func (c *Clock) serve(ctx context.Context, tick time.Duration, work <-chan func()) (delay time.Duration, err error) {
	for range len(work) {
		(<-work)()
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return c.admit(tick), nil
}

// EndTick says that the latest tick's work is done. Wait and Sleep imply it; a caller that
// blocks on something else first, as lockstep does, calls it before.
func (c *Clock) EndTick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.released.IsZero() {
		c.meter.current.busy += time.Since(c.released)
		c.released = time.Time{}
	}
	if c.steps == 0 && len(c.stepped) > 0 {
		c.endSteps()
		c.pauses.set(c.paused)
	}
}

// admit counts the tick and returns zero if it is due, and otherwise how long to wait.
func (c *Clock) admit(tick time.Duration) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, speed := time.Now(), c.pace()
	switch {
	case c.paused && c.steps == 0:
		return time.Hour
	case c.paused:
		c.steps--
	case c.last.IsZero() || speed == Max:
		c.last = now
	default:
		due := c.last.Add(time.Duration(float64(tick) / speed))
		if due.After(now) {
			return due.Sub(now)
		}
		c.last = due
		if now.Sub(due) > c.catchUp {
			c.last = now.Add(-c.catchUp)
		}
	}
	c.released = now
	c.meter.add(now, tick)
	return 0
}

// SetSpeed changes the multiple of real time. It does not end a pause.
func (c *Clock) SetSpeed(speed float64) { c.change(func() { c.speed = speed }) }

// SetLimit keeps time from passing faster than that multiple of real time, whatever the speed.
// Max ends the limit. Step is not slowed. Only the goroutine that waits may call it.
func (c *Clock) SetLimit(limit float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.pace()
	c.limit = limit
	switch now, after := time.Now(), c.pace(); {
	case after == before:
	case max(before, after) > 1:
		c.last = now // time that was lost at one speed is not made up at the other
	case !c.last.IsZero():
		c.last = now.Add(-time.Duration(float64(now.Sub(c.last)) * before / after)) // the part of a tick that has passed
	}
}

func (c *Clock) pace() float64 {
	if c.speed == Auto {
		return min(1, c.limit)
	}
	return min(c.speed, c.limit)
}

// SetCatchUp changes how much lost wall time is made up by running fast.
func (c *Clock) SetCatchUp(most time.Duration) { c.change(func() { c.catchUp = most }) }

// SetPaused stops or restarts time, and cancels the steps that have not run.
func (c *Clock) SetPaused(paused bool) {
	c.change(func() {
		if c.paused && !paused {
			c.meter = meter{} // a pause must not lower the real-time factor
		}
		c.paused, c.steps = paused, 0
		c.endSteps()
	})
}

// Step pauses time and lets the given number of ticks run with no wait. The channel
// closes when they have run or were cancelled.
func (c *Clock) Step(ticks int) <-chan struct{} {
	done := make(chan struct{})
	c.change(func() {
		c.paused = true
		c.steps += max(ticks, 0)
		c.stepped = append(c.stepped, done)
		if c.steps == 0 {
			c.endSteps()
		}
	})
	return done
}

func (c *Clock) endSteps() {
	for _, done := range c.stepped {
		close(done)
	}
	c.stepped = nil
}

func (c *Clock) change(apply func()) {
	c.mu.Lock()
	apply()
	c.pauses.set(c.paused && len(c.stepped) == 0)
	c.last = time.Time{}
	c.mu.Unlock()
	c.Wake()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// Status reports the settings and the recent real-time factor.
func (c *Clock) Status() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := Status{Paused: c.paused, Stepping: len(c.stepped) > 0, Speed: c.speed, Pace: c.pace()}
	status.RealTimeFactor, status.TickCost = c.meter.read(time.Now())
	return status
}
