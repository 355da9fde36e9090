package client_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

func startCore(t *testing.T, flags ...string) *testenv.Core {
	t.Parallel()
	return testenv.StartCore(t, append(flags, "--world", "testdata/world.yaml")...)
}

func dial(t *testing.T, address string, options client.Options) *client.Conn {
	t.Helper()
	conn, err := client.Dial(t.Context(), address, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func join(t *testing.T, conn *client.Conn, request *simproto.Join) *simproto.Joined {
	t.Helper()
	joined, err := conn.Join(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return joined
}

func step(t *testing.T, conn *client.Conn, commands ...*simproto.TwistCommand) client.Observations {
	t.Helper()
	observations, err := conn.Step(t.Context(), commands...)
	if err != nil {
		t.Fatal(err)
	}
	return observations
}

// next returns the next message body that get finds.
func next[Body any](t *testing.T, conn *client.Conn, get func(*simproto.ServerMessage) *Body) *Body {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Timeout)
	defer cancel()
	for {
		message, err := conn.Next(ctx)
		if err != nil {
			t.Fatal(err)
		}
		if body := get(message); body != nil {
			return body
		}
	}
}

func TestDialTakesEachFormOfAddressAndKeepsTokensSecret(t *testing.T) {
	const token = "a-long-enough-secret"
	core := startCore(t, "--token", token)
	for _, form := range []string{"%s", "ws://%s", "http://%s/", "ws://%s/v1/stream"} {
		if welcome := dial(t, fmt.Sprintf(form, core.Address), client.Options{Token: token}).Welcome(); welcome.RunId == "" {
			t.Errorf("%s: the greeting is %v", form, welcome)
		}
	}
	_, err := client.Dial(t.Context(), "ws://"+core.Address+"?token=guess", client.Options{})
	if !errors.Is(err, client.ErrToken) || strings.Contains(err.Error(), "guess") {
		t.Errorf("a wrong token gives %v", err)
	}
	if _, err := client.Dial(t.Context(), "127.0.0.1:port", client.Options{}); err == nil || !strings.Contains(err.Error(), "HOST:PORT") {
		t.Errorf("a malformed address gives %v", err)
	}
}

func TestARefusalLeavesTheConnectionUsable(t *testing.T) {
	conn := dial(t, startCore(t).Address, client.Options{})
	join(t, conn, &simproto.Join{Name: "a_2"})
	robots, err := conn.JoinMany(t.Context(), 3, &simproto.Join{Name: "a"})
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Code != simproto.Error_CODE_NAME_TAKEN {
		t.Errorf("a taken name gives %v", err)
	}
	if len(robots) != 2 || robots[0].Name != "a_1" || robots[1].Name != "a_3" {
		t.Fatalf("%v joined", robots)
	}
	if _, err := conn.Step(t.Context()); err == nil || !strings.Contains(err.Error(), "--lockstep") {
		t.Errorf("a step without lockstep gives %v", err)
	}
	if err := conn.Leave(t.Context(), robots[0].RobotId); err != nil {
		t.Error(err)
	}
}

func TestStepAndResetGiveTheNewestReadingOfEachSensor(t *testing.T) {
	conn := dial(t, startCore(t, "--lockstep").Address, client.Options{})
	robot := join(t, conn, &simproto.Join{GroundTruth: true})
	ranges := func(packet *simproto.SensorPacket) map[string]float32 {
		t.Helper()
		byName := map[string]float32{}
		for _, reading := range packet.Readings {
			spec := robot.Model.Sensors[reading.Sensor]
			byName[spec.Name] = reading.Values[0]
			if age := packet.SimTimestamp - reading.Timestamp; age >= 1/spec.Rate {
				t.Errorf("the reading of %s is %v s old", spec.Name, age)
			}
		}
		if len(packet.Readings) != 2 || len(byName) != 2 || packet.Lidar == nil || packet.Imu == nil || packet.Odom == nil {
			t.Fatalf("a step gave %v", packet)
		}
		return byName
	}
	atStart := ranges(step(t, conn)[robot.RobotId])
	var packet *simproto.SensorPacket
	for range 5 {
		packet = step(t, conn, &simproto.TwistCommand{Linear: 0.3})[robot.RobotId]
		ranges(packet)
	}
	if elapsed := packet.SimTimestamp - robot.Time; math.Abs(elapsed-0.6) > 1e-9 || ranges(packet)["front"] >= atStart["front"] {
		t.Errorf("after %v s of six steps, the ranges went from %v to %v", elapsed, atStart, ranges(packet))
	}

	observations, err := conn.Reset(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := ranges(observations[robot.RobotId]); !maps.Equal(got, atStart) {
		t.Errorf("after a reset the ranges are %v, want %v", got, atStart)
	}
	if events := conn.Events(); len(events) != 1 || events[0].GetMoved() == nil {
		t.Errorf("the reset's events are %v", events)
	}
}

func TestARefusedCommandDoesNotSpoilItsStep(t *testing.T) {
	conn := dial(t, startCore(t, "--lockstep").Address, client.Options{})
	id := join(t, conn, nil).RobotId
	observations, err := conn.Step(t.Context(), &simproto.TwistCommand{RobotId: id + 1}, &simproto.TwistCommand{RobotId: id, Angular: 1})
	if _, refused := errors.AsType[*client.Error](err); !refused || observations[id].GetOdom().GetVAngular() <= 0 {
		t.Errorf("got %v and the odometry %v", err, observations[id].GetOdom())
	}
	if err := conn.Leave(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.Step(t.Context()); err == nil {
		t.Error("a step with no robots succeeds")
	}
}

func TestAHostGetsItsUnnamedRobotBack(t *testing.T) {
	core, options := startCore(t), client.Options{Host: "lab"}
	first := dial(t, core.Address, options)
	before := join(t, first, nil)
	first.Close()
	testenv.Eventually(t, "the robot to be parked", func() bool { return !core.Robots()[0].Connected })
	if after := join(t, dial(t, core.Address, options), nil); !after.Resumed || after.RobotId != before.RobotId {
		t.Errorf("got %v, want robot %d resumed", after, before.RobotId)
	}
}

func TestBroadcastAndObserve(t *testing.T) {
	core := startCore(t)
	sender, receiver := dial(t, core.Address, client.Options{}), dial(t, core.Address, client.Options{})
	join(t, sender, &simproto.Join{SharedTopics: []string{"chat"}})
	join(t, receiver, &simproto.Join{SharedTopics: []string{"chat"}})
	if err := sender.Broadcast(&simproto.Broadcast{Topic: "chat", Data: []byte("hello")}); err != nil {
		t.Fatal(err)
	}
	if heard := next(t, receiver, (*simproto.ServerMessage).GetHeard); string(heard.Broadcast.Data) != "hello" {
		t.Errorf("heard %v", heard)
	}
	if err := receiver.Observe(t.Context(), &simproto.Observe{Rate: 50}); err != nil {
		t.Fatal(err)
	}
	roster := next(t, receiver, (*simproto.ServerMessage).GetRoster)
	if fleet := next(t, receiver, (*simproto.ServerMessage).GetFleet); len(roster.Robots) != 2 || len(fleet.RobotPoses) != 6 {
		t.Errorf("observed %v at %v", roster.Robots, fleet.RobotPoses)
	}
}

func TestAContextThatEndsClosesTheConnection(t *testing.T) {
	conn := dial(t, startCore(t).Address, client.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := conn.Next(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := conn.Join(t.Context(), nil); err == nil {
		t.Error("the connection is still open")
	}
}
