package soak

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// fleet is the robots that behave well.
type fleet struct {
	connections int
	bridges     map[string]*testenv.Process // by robot
	ledgers     []*ledger
}

// The default robot's sensors, and their periods in ticks.
var (
	sensorNames = [...]string{"IMU reading", "odometry reading", "scan"}
	periods     = [...]int64{1, 2, 10}
)

// ledger checks that each of a robot's sensors reports once in every period.
type ledger struct {
	mu             sync.Mutex
	first          int64 // the tick of its first packet
	latest, counts [len(periods)]int64
	heard          time.Time
	longestSilence time.Duration
}

func tickAt(seconds float64) int64 { return int64(math.Round(seconds * 100)) }

func (l *ledger) enter(packet *simproto.SensorPacket) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	tick, now := tickAt(packet.SimTimestamp), time.Now()
	if l.first == 0 {
		l.first, l.heard = tick, now
	}
	l.longestSilence, l.heard = max(l.longestSilence, now.Sub(l.heard)), now
	for i, present := range [...]bool{packet.Imu != nil, packet.Odom != nil, len(packet.Lidar.GetRanges()) == 360} {
		due := l.latest[i] + periods[i]
		if l.counts[i] == 0 { // its phase is the core's choice
			due = l.first + periods[i] - 1
			if present {
				due = min(due, tick)
			}
		}
		if tick > due || present != (tick == due) {
			return fmt.Errorf("robot %d, tick %d: its %s is due in tick %d, and present is %t", packet.RobotId, tick, sensorNames[i], due, present)
		}
		if present {
			l.latest[i] = tick
			l.counts[i]++
		}
	}
	return nil
}

func (l *ledger) reached(tick int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest[0] >= tick
}

// steer drives on while the way ahead is free, and turns otherwise.
func steer(packet *simproto.SensorPacket) *simproto.TwistCommand {
	if slices.Min(packet.Lidar.Ranges[120:240]) < 0.55 {
		return &simproto.TwistCommand{RobotId: packet.RobotId, Angular: 1.5}
	}
	return &simproto.TwistCommand{RobotId: packet.RobotId, Linear: 0.5}
}

func startFleet(t *testing.T, core *core, form form) *fleet {
	f := &fleet{connections: form.bridges + form.plain + form.single + form.pooled, bridges: map[string]*testenv.Process{}}
	for i := range form.bridges {
		name := fmt.Sprintf("bridged_%d", i)
		f.bridges[name] = testenv.Start(t, core.bridge(context.Background(), 1+i, "--name", name))
		testenv.Start(t, core.bridge(context.Background(), 1+i, "wander"))
	}
	var drivers sync.WaitGroup
	t.Cleanup(drivers.Wait)
	drive := func(loop func() error) {
		drivers.Go(func() {
			// The core's own goodbye is the only good end.
			if err := loop(); t.Context().Err() == nil && !strings.Contains(err.Error(), "the core is stopping") {
				t.Error("a well-behaved client:", err)
			}
		})
	}
	for range form.plain {
		socket, err := core.socket(t.Context(), "/")
		must(t, err)
		l := f.newLedger()
		drive(func() error { return drivePlain(socket, l) })
	}
	shares := slices.Repeat([]int{1}, form.single)
	for i := range form.pooled {
		shares = append(shares, (fleetSize-form.bridges-form.plain-form.single+i)/form.pooled)
	}
	for _, share := range shares {
		conn, err := client.Dial(t.Context(), core.address, client.Options{})
		must(t, err)
		context.AfterFunc(t.Context(), conn.Close)
		robots, err := conn.JoinMany(t.Context(), share, nil)
		must(t, err)
		ledgers := map[int32]*ledger{}
		for _, robot := range robots {
			ledgers[robot.RobotId] = f.newLedger()
		}
		drive(func() error { return driveFull(conn, ledgers) })
	}
	return f
}

func (f *fleet) newLedger() *ledger {
	f.ledgers = append(f.ledgers, &ledger{})
	return f.ledgers[len(f.ledgers)-1]
}

func drivePlain(socket *websocket.Conn, l *ledger) error {
	for {
		packet := &simproto.SensorPacket{}
		_, frame, err := socket.ReadMessage()
		err = cmp.Or(err, proto.Unmarshal(frame, packet))
		if err == nil {
			err = l.enter(packet)
		}
		if err != nil {
			return err
		}
		if packet.Lidar != nil {
			_ = send(socket, steer(packet)) // the next read says why it failed
		}
	}
}

func driveFull(conn *client.Conn, ledgers map[int32]*ledger) error {
	for {
		message, err := conn.Next(context.Background())
		if err != nil {
			return err
		}
		if message.GetBatch() == nil || message.GetBatch().Dropped > 0 {
			return fmt.Errorf("the core sent %.200v", message)
		}
		var commands []*simproto.TwistCommand
		for _, packet := range message.GetBatch().Packets {
			if err := ledgers[packet.RobotId].enter(packet); err != nil {
				return err
			}
			if packet.Lidar != nil {
				commands = append(commands, steer(packet))
			}
		}
		if len(commands) > 0 {
			_ = conn.Drive(commands...) // the next read says why it failed
		}
	}
}

// judge demands every reading up to that tick. A bridge keeps no ledger, so its part is that
// the core dropped nothing for it, it never lost the core, and its stack still steers by scans.
func (f *fleet) judge(t *testing.T, core *core, tick int64) {
	var counts [len(periods)]int64
	var longestSilence time.Duration
	for _, l := range f.ledgers {
		testenv.Eventually(t, "every robot's last readings", func() bool { return l.reached(tick) || t.Failed() })
		l.mu.Lock()
		for i, count := range l.counts {
			counts[i] += count
		}
		longestSilence = max(longestSilence, l.longestSilence)
		l.mu.Unlock()
	}
	t.Logf("%d robots got %d IMU readings, %d of odometry and %d scans; the longest wait for a packet was %v",
		len(f.ledgers), counts[0], counts[1], counts[2], longestSilence.Round(time.Millisecond))

	ctx, cancel := context.WithTimeout(t.Context(), testenv.Timeout)
	defer cancel()
	for name, bridge := range f.bridges {
		must(t, core.await(ctx, name, "to be steered, with nothing dropped", func(r robot) bool { return r.CommandRate > 5 && r.Dropped == 0 }))
		if log := bridge.Output(); bridge.Ended() || strings.Count(log, "joined the core") != 1 {
			t.Errorf("the bridge of %s logs:\n%s", name, log)
		}
	}
}
