package stream

import (
	"math"
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/world"
)

func (c *core) follow(name string) (*client.Conn, *simproto.Pace) {
	c.T.Helper()
	conn := c.Dial("")
	return conn, c.Join(conn, &simproto.Join{Name: name, FollowsPace: true}).Pace
}

func (c *core) awaitPace(conn *client.Conn, speed float64, paused bool) {
	c.T.Helper()
	for {
		if pace := await(c, conn, (*simproto.ServerMessage).GetPace); math.Abs(pace.Speed-speed) < 1e-9 && pace.Paused == paused {
			return
		}
	}
}

func (c *core) slowed() *Slowed {
	return call[struct{ Slowed *Slowed }](c, "GET", "/api/v1/status", "").Slowed
}

func TestAFollowerIsToldOfEveryTickAndChangeOfPace(t *testing.T) {
	c := start(t, 0.5, nil)
	conn, pace := c.follow("a")
	if pace.GetSpeed() != 0.5 || pace.Paused {
		t.Errorf("it joined at the pace %v", pace)
	}
	if pace := c.Join(c.Dial(""), &simproto.Join{}).Pace; pace != nil {
		t.Errorf("one that did not ask is told %v", pace)
	}
	call[any](c, "PATCH", "/api/v1/time", `{"speed": 3, "paused": true}`)
	c.awaitPace(conn, 3, true)
	for range 7 {
		now := call[statusJSON](c, "POST", "/api/v1/time/step", `{}`).Time
		if batch := await(c, conn, (*simproto.ServerMessage).GetBatch); batch.Time != now {
			t.Errorf("a batch of %v s comes at %v s", batch.Time, now)
		}
	}
	call[any](c, "PATCH", "/api/v1/time", `{"speed": "max", "paused": false}`)
	c.awaitPace(conn, 1, false) // until it has said that it can do more
}

func TestAutoFollowsTheStackThatIsWorstOff(t *testing.T) {
	c := start(t, clock.Auto, nil)
	a, _ := c.follow("a")
	b, _ := c.follow("b")
	must(t, a.ReportLoad(&simproto.Load{Speed: 1, Strain: 0}))
	must(t, b.ReportLoad(&simproto.Load{Speed: 0.25, Strain: 1}))
	want := 0.25 * math.Sqrt(wantedStrain)
	c.awaitPace(a, want, false)
	if slowed := c.slowed(); slowed == nil || *slowed != (Slowed{want, "b"}) {
		t.Errorf("the status has %+v", slowed)
	}
	awaitLog(t, "slowing the world", "robot=b")

	// A speed that is given is not governed.
	call[any](c, "PATCH", "/api/v1/time", `{"speed": 2}`)
	c.awaitPace(a, 2, false)
	call[any](c, "PATCH", "/api/v1/time", `{"speed": "auto"}`)

	// One that hangs holds nothing, and the others never take the world past real time.
	must(t, c.Do(t.Context(), func(*world.World) error {
		c.sessions[2].owner.follower.reported = time.Now().Add(-loadLifetime)
		return nil
	}))
	c.awaitPace(a, 1, false)
	testenv.Eventually(t, "the status to follow", func() bool { return c.slowed() == nil })
}

func TestABadLoadIsRefused(t *testing.T) {
	c := start(t, clock.Auto, nil)
	follower, _ := c.follow("a")
	for _, load := range []*simproto.Load{{Speed: -1}, {Speed: math.NaN()}, {Speed: 1, Strain: 2}, {Speed: 1, Strain: math.NaN()}} {
		must(t, follower.ReportLoad(load))
		await(c, follower, (*simproto.ServerMessage).GetError)
	}
	other := c.Dial("")
	must(t, other.ReportLoad(&simproto.Load{Speed: 0.001, Strain: 1}))
	await(c, other, (*simproto.ServerMessage).GetError)
	if slowed := c.slowed(); slowed != nil {
		t.Errorf("the world is %+v", slowed)
	}
}

// The machine is a queue: strain rises without bound as the speed nears what it can carry.
func TestTheSpeedSettlesBelowWhatAMachineCarries(t *testing.T) {
	for _, capacity := range []float64{0.02, 0.5, 6} {
		speed := 1.0
		for range 40 {
			used := speed / capacity
			speed = bearableSpeed(&simproto.Load{Speed: speed, Strain: min(1, 0.1*used/max(1-used, 0))}, speed)
		}
		if used := speed / capacity; used < 0.6 || used > 1 {
			t.Errorf("a machine that carries %v settles at %v", capacity, speed)
		}
	}
}

func TestTimeThatLockstepHoldsNeitherLowersThePaceNorLetsItRunAway(t *testing.T) {
	speed := 1.0
	for range 100 {
		speed = bearableSpeed(&simproto.Load{Speed: min(speed/3, 4)}, speed)
	}
	if speed < 1 || speed > 8 {
		t.Errorf("the pace is %v", speed)
	}
}
