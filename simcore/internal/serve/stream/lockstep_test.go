package stream

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/servetest"
)

func TestResetAndStepRepeatExactly(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	conn := c.Dial("")
	robots, err := conn.JoinMany(c.Ctx, 3, &simproto.Join{ControlRate: 5})
	must(t, err)
	var episodes [2][]*simproto.SensorPacket
	for episode := range episodes {
		observations, err := conn.Reset(c.Ctx)
		must(t, err)
		for step := range 10 {
			var commands []*simproto.TwistCommand
			for _, robot := range robots {
				seen := observations[robot.RobotId]
				if want := float64(episode*11+step+1) * 0.2; math.Abs(seen.Lidar.Timestamp-want) > 1e-9 || seen.Imu == nil {
					t.Fatalf("step %d ends with a scan of %v s, want %v", step, seen.Lidar.Timestamp, want)
				}
				seen.Odom.Timestamp = 0
				episodes[episode] = append(episodes[episode], &simproto.SensorPacket{Odom: seen.Odom, Lidar: &simproto.LidarData{Ranges: seen.Lidar.Ranges}})
				commands = append(commands, &simproto.TwistCommand{RobotId: robot.RobotId, Linear: 0.5, Angular: seen.Lidar.Ranges[180] / 10})
			}
			observations, err = conn.Step(c.Ctx, commands...)
			must(t, err)
		}
	}
	same := func(a, b *simproto.SensorPacket) bool { return proto.Equal(a, b) }
	if !slices.EqualFunc(episodes[0], episodes[1], same) || same(episodes[0][0], episodes[0][27]) {
		t.Error("the episodes differ, or nothing moved in them")
	}
}

func TestTheWorldWaitsForEveryControllerAtItsOwnRate(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	quick := c.Dial("")
	c.Join(quick, &simproto.Join{Name: "quick", ControlRate: 20})
	slow, _ := c.Bare("name=slow&rate=2")
	expect := func(now float64, names ...string) {
		t.Helper()
		testenv.Eventually(t, "time to stand at the end of a period", func() bool {
			status := c.now()
			return status.Time == now && slices.Equal(status.WaitingFor, names)
		})
	}
	expect(0, "quick")
	for range 10 {
		_, err := quick.Step(c.Ctx)
		must(t, err)
	}
	expect(0.5, "quick", "slow")
	must(t, quick.Drive())
	expect(0.5, "slow")
	write(t, slow, &simproto.TwistCommand{})
	expect(0.55, "quick")
}

func TestASilentControllerIsNamedAndDropped(t *testing.T) {
	c := start(t, 1, func(o *Options) { o.Lockstep, o.LockstepDeadline = true, 200*time.Millisecond })
	c.Join(c.Dial(""), &simproto.Join{Name: "other", IdleAfter: 1})
	socket, _ := c.Bare("name=mute")
	if reason := servetest.CloseReason(socket); !strings.Contains(reason, "deadline of lockstep") {
		t.Errorf("closed with %q", reason)
	}
	awaitLog(t, "silent controller", "robot=mute")
	dropped := c.now().Time
	testenv.Eventually(t, "time to run on for the other", func() bool { return c.now().Time > dropped+0.2 })
}

func TestAnIdleStackHoldsNothing(t *testing.T) {
	c := start(t, 10, inLockstep)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Name: "stack", IdleAfter: 0.2})
	awaiting := func(m *simproto.ServerMessage) *simproto.Batch {
		if m.GetBatch().GetAwaiting() {
			return m.GetBatch()
		}
		return nil
	}
	for range 2 {
		await(c, conn, (*simproto.ServerMessage).GetBatch) // time runs unasked
		must(t, conn.Drive(&simproto.TwistCommand{}))
		await(c, conn, awaiting)
	}
}

func TestStepNeedsLockstep(t *testing.T) {
	c := start(t, 1, nil)
	if _, err := c.Dial("").Step(c.Ctx); err == nil || !strings.Contains(err.Error(), "--lockstep") {
		t.Errorf("got %v", err)
	}
}

func TestAResumedRobotScansAtTheEndOfEveryUnevenPeriod(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 3}`)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "odd", "model": "low"}`)
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 4}`)
	conn := c.Dial("")
	robot := c.Join(conn, &simproto.Join{Name: "odd", ControlRate: 15})
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": false}`)
	for _, want := range []float64{0.14, 0.21, 0.27, 0.34} {
		observations, err := conn.Step(c.Ctx)
		must(t, err)
		if seen := observations[robot.RobotId]; seen.SimTimestamp != want || seen.GetLidar().GetTimestamp() != want {
			t.Fatalf("a step ends at %v s with a scan of %v s, want %v", seen.SimTimestamp, seen.GetLidar().GetTimestamp(), want)
		}
	}
}

func TestStepKeepsEventsAndOutlastsARobot(t *testing.T) {
	c := start(t, clock.Max, inLockstep)
	conn := c.Dial("")
	_, err := conn.JoinMany(c.Ctx, 2, nil)
	must(t, err)
	call[any](c, "DELETE", "/api/v1/robots/1", "")
	call[robotJSON](c, "PUT", "/api/v1/robots/2/goal", `{"place": "dock"}`)
	observations, err := conn.Step(c.Ctx)
	must(t, err)
	if events := conn.Events(); len(events) != 2 || events[0].GetLeft() == nil || events[1].GetGoal() == nil || observations[2].SimTimestamp != 0.1 {
		t.Errorf("events %v, observations %v", events, observations)
	}
	call[any](c, "DELETE", "/api/v1/robots/2", "")
	if _, err := conn.Step(c.Ctx); err == nil {
		t.Error("a connection with no robots stepped")
	}
}
