package stream

import (
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
)

// expectRealTime watches half a simulated second go by, beyond the seconds that may run faster.
// A busy machine only makes that take longer.
func (c *core) expectRealTime(when string, runAhead float64) {
	c.T.Helper()
	began, from := time.Now(), c.now().Time
	var passed float64
	testenv.Eventually(c.T, "time to run "+when, func() bool {
		passed = c.now().Time - from
		return passed > runAhead+0.5
	})
	const catchUp = 0.3
	if wall := time.Since(began).Seconds(); passed > wall+runAhead+catchUp {
		c.T.Errorf("%s, %.2f simulated seconds went by in %.2f s", when, passed, wall)
	}
}

func (c *core) limited() bool {
	answer := make(chan bool, 1)
	c.post(func() { answer <- c.limit == 1 })
	return <-answer
}

func TestASilentStackKeepsTheWorldAtRealTime(t *testing.T) {
	for name, mode := range map[string]struct {
		change   func(*Options)
		runAhead float64
	}{
		"in lockstep":      {inLockstep, 0.1},
		"judged, but free": {func(o *Options) { o.Judged = true }, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := start(t, clock.Max, mode.change)
			late, busy := c.Dial(""), c.Dial("")
			c.Join(late, &simproto.Join{IdleAfter: 0.05})
			c.Join(busy, &simproto.Join{IdleAfter: 0.05})
			go func() {
				for busy.Drive(&simproto.TwistCommand{Angular: 1}) == nil {
					_, _ = busy.Next(c.Ctx) // Drive fails too
				}
			}()
			c.expectRealTime("before its first command", 0)
			must(t, late.Drive(&simproto.TwistCommand{Angular: 1}))
			c.expectRealTime("after its only command", mode.runAhead)

			busy.Close()
			// In real time, these would outlast the test's timeout.
			call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 20000}`)
		})
	}
}

func TestAStackLiftsTheLimitOnlyOnceItMoves(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{IdleAfter: testenv.Timeout.Seconds()})
	testenv.Eventually(t, "the limit", c.limited)
	for _, turnRate := range []float32{0, 1} {
		_, err := conn.Step(c.Ctx, &simproto.TwistCommand{Angular: turnRate})
		must(t, err)
		if limited := c.limited(); limited != (turnRate == 0) {
			t.Errorf("after a command of %v, the limit to real time is %v", turnRate, limited)
		}
	}
}

func TestAnUnattendedWorldStandsStillButCanBeStepped(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Name: "gone"})
	_, err := conn.Step(c.Ctx)
	must(t, err)
	conn.Close()
	c.awaitParked("gone")
	time.Sleep(5 * housekeepingPeriod)
	if now := c.now().Time; now != 0.1 {
		t.Fatalf("time ran on to %v s", now)
	}
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": true}`)
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": false}`)
	time.Sleep(2 * housekeepingPeriod)
	if now := call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 5}`).Time; now != 0.15 {
		t.Errorf("five ticks led to %v s", now)
	}
}

func TestAFleetInLockstepWaitsForTheFirstController(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	call[map[string]any](c, "POST", "/api/v1/robots", `{"fleet": true}`)
	time.Sleep(2 * housekeepingPeriod)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Name: "first"})
	_, err := conn.Step(c.Ctx)
	must(t, err)
	if now := c.now().Time; now != 0.1 {
		t.Errorf("the first step ended at %v s", now)
	}
}

func TestAPauseRunsDownNoDeadline(t *testing.T) {
	const deadline = 300 * time.Millisecond
	c := start(t, 1, func(o *Options) { o.Lockstep, o.LockstepDeadline, o.ParkFor = true, deadline, deadline })
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": true}`)
	thinker, leaver := c.Dial(""), c.Dial("")
	c.Join(thinker, &simproto.Join{Name: "thinker"})
	c.Join(leaver, &simproto.Join{Name: "leaver"})
	leaver.Close()
	time.Sleep(3 * deadline)
	if status := c.now(); status.Robots != 2 || len(status.WaitingFor) != 1 {
		t.Fatalf("after the pause, there are %d robots, and time waits for %v", status.Robots, status.WaitingFor)
	}
	// A step is no pause, and must not wait for ever.
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 1}`)
	awaitLog(t, "silent controller", "robot=thinker")
}

func TestThePingSparesAControllerThatThinks(t *testing.T) {
	const timeout = 500 * time.Millisecond
	c := start(t, clock.Max, func(o *Options) { o.Lockstep, o.PingTimeout = true, timeout })
	socket, _ := c.Bare("name=thinker")
	time.Sleep(3 * timeout)
	write(t, socket, &simproto.TwistCommand{})
	for readPacket(t, socket).SimTimestamp < 0.2 {
		continue
	}
}
