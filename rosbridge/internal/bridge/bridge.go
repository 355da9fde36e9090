// Package bridge joins one robot of the core to a ROS graph: packets become topics, and
// /cmd_vel becomes commands. It is the same for ROS 1 and 2.
package bridge

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"time"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

// chorePeriod paces all that does not follow the core's ticks.
const chorePeriod = 250 * time.Millisecond

// Config is how the robot appears in ROS.
type Config struct {
	Names ros.Names
	// WallClock stamps messages with this machine's time, and publishes no /clock.
	WallClock bool
	// ClockRate is in messages per simulated second. 0 publishes no /clock.
	ClockRate    float64
	FramePrefix  string
	FiniteMisses bool
	// MapAtStart puts the map frame where the robot starts, as SLAM does.
	MapAtStart bool
	// NoInitialPose leaves a localiser to find the robot by itself.
	NoInitialPose bool
	Sharing       Sharing
	// OnConnection, if set, is given the robot each time it joins, and nil when the core is lost.
	OnConnection func(*simproto.Joined)
}

// bridge belongs to the goroutine that calls Run.
type bridge struct {
	seat      *Seat
	node      ros.Node
	keeper    *simtime.Keeper
	timeline  *simtime.Timeline
	presenter *presenter
	robot     *rosconv.Robot
	outlets   outlets
	delay     *sensorDelay
	driver    *driver
	radio     *radio
	localiser *localiser
	goals     *goals
	health    *health

	// Where the robot truly is, and the core's time of that.
	pose     *simproto.Pose
	poseTime float64
}

// Run serves the robot until ctx ends or the core removes it, and outlasts restarts of
// the core. The caller closes the seat and the node afterwards.
func Run(ctx context.Context, seat *Seat, node ros.Node, config Config) error {
	b, err := newBridge(ctx, seat, node, config)
	if err != nil {
		return err
	}
	defer b.driver.stop()
	defer b.radio.stop()
	report := config.OnConnection
	if report == nil {
		report = func(*simproto.Joined) {}
	}
	chores := time.NewTicker(chorePeriod)
	defer chores.Stop()
	for {
		report(seat.robot)
		if err := b.serve(ctx, chores.C); err != nil {
			return err
		}
		report(nil)
		if err := b.reconnect(ctx, chores.C); err != nil {
			return err
		}
	}
}

func newBridge(ctx context.Context, seat *Seat, node ros.Node, config Config) (b *bridge, err error) {
	joined, names := seat.robot, config.Names
	b = &bridge{seat: seat, node: node, pose: joined.Pose, poseTime: joined.Time}
	if b.keeper, err = simtime.NewKeeper(node, names, config.WallClock, config.ClockRate); err != nil {
		return nil, err
	}
	b.timeline = b.keeper.Timeline

	options := rosconv.Options{FramePrefix: config.FramePrefix, FiniteMisses: config.FiniteMisses}
	if config.MapAtStart {
		options.MapOrigin = joined.Pose
	}
	b.robot = rosconv.NewRobot(joined.Model, joined.Odom, options)
	for _, skipped := range b.robot.Skipped() {
		slog.Warn("skipping a sensor: use a bridge of the core's release to publish it", "sensor", skipped)
	}
	if b.outlets, err = advertise(node, names, b.robot.Topics()); err != nil {
		return nil, err
	}
	b.presenter = newPresenter(b.robot, b.timeline, config)
	b.delay = newSensorDelay(func(packet *simproto.SensorPacket, stamp time.Duration) { b.robot.Convert(packet, stamp, b.outlets) })

	if b.goals, err = newGoals(node, names); err != nil {
		return nil, err
	}
	if b.health, err = newHealth(node, names); err != nil {
		return nil, err
	}
	if !config.NoInitialPose {
		if b.localiser, err = newLocaliser(node, names); err != nil {
			return nil, err
		}
	}
	if b.radio, err = startRadio(node, names, config.Sharing); err != nil {
		return nil, err
	}
	// Discovery goes on while the keeper learns the graph's time. Packets wait in the socket.
	b.keeper.Join(ctx, seat.conn.Welcome().GetRunId(), joined.Time, joined.StampOffset)
	b.robot.Describe(b.timeline.Now(), b.outlets)
	if err := b.keeper.Poll(); err != nil {
		return nil, err
	}
	b.driver, err = startDriver(node, names)
	return b, err
}

// serve returns nil when the connection is lost.
func (b *bridge) serve(ctx context.Context, chores <-chan time.Time) error {
	stream := core.NewStream(b.seat.conn)
	defer stream.Close()
	defer b.keeper.Leave()
	b.presenter.begin(b.seat.conn, b.seat.robot)
	b.driver.steer(b.seat.conn)
	defer b.driver.steer(nil)
	defer b.delay.flush()
	b.radio.tune(b.seat.conn)
	defer b.radio.tune(nil)
	b.health.connected(b.seat.robot)

	backlog := newBacklog(stream.Messages, b.seat.robot.Model.GetSensors(), b.seat.request.ControlRate)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-chores:
			if err := b.doChores(); err != nil {
				return err
			}
		case <-b.delay.overdue.C:
			b.delay.flush()
		case first, open := <-stream.Messages:
			if !open {
				slog.Warn("lost the core", "reason", stream.Close())
				return nil
			}
			for _, message := range backlog.gather(first) {
				if err := b.handle(message, backlog); err != nil {
					return err
				}
			}
		}
	}
}

// reconnect keeps the chores going meanwhile, so that /diagnostics tells of the outage.
func (b *bridge) reconnect(ctx context.Context, chores <-chan time.Time) error {
	b.health.disconnected()
	oldRun, last := b.seat.conn.Welcome().GetRunId(), b.pose
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rejoined := make(chan error)
	go func() { rejoined <- b.seat.rejoin(ctx, last) }()
	for {
		select {
		case <-chores:
			if err := b.doChores(); err != nil {
				cancel()
				<-rejoined
				return err
			}
		case err := <-rejoined:
			if err != nil {
				return err
			}
			b.carryOn(ctx, oldRun)
			return nil
		}
	}
}

// carryOn hides from the stack whatever the core has forgotten.
func (b *bridge) carryOn(ctx context.Context, oldRun string) {
	joined, run := b.seat.robot, b.seat.conn.Welcome().GetRunId()
	b.keeper.Join(ctx, run, joined.Time, nil)
	if run != oldRun || !joined.Resumed {
		b.robot.Continue(joined.Odom)
		const samePlace = 0.01 // metres
		if math.Hypot(joined.Pose.GetX()-b.pose.GetX(), joined.Pose.GetY()-b.pose.GetY()) > samePlace {
			b.localiser.moved(false)
		}
	}
	b.pose, b.poseTime = joined.Pose, joined.Time
}

func (b *bridge) handle(message *simproto.ServerMessage, backlog *backlog) error {
	switch body := message.Body.(type) {
	case *simproto.ServerMessage_Batch:
		b.node.Bundle(func() { b.publish(body.Batch, backlog) })
	case *simproto.ServerMessage_Goal:
		b.goals.set(b.robot.InMap(body.Goal.GetPose()))
		b.goals.deliver(b.timeline)
	case *simproto.ServerMessage_Moved:
		b.pose, b.poseTime = body.Moved.GetPose(), body.Moved.GetTime()
		b.localiser.moved(body.Moved.GetSecret())
	case *simproto.ServerMessage_Heard:
		b.radio.hear(body.Heard.GetBroadcast())
	case *simproto.ServerMessage_Error:
		slog.Warn("the core refused a command", "reason", body.Error.GetMessage())
	case *simproto.ServerMessage_Left:
		return fmt.Errorf("the core removed %s: %s", b.seat.robot.Name, body.Left.GetReason())
	}
	return nil
}

func (b *bridge) publish(batch *simproto.Batch, backlog *backlog) {
	// The clock goes first, so that no stamp lies in the stack's future.
	b.keeper.Advance(backlog.newest)
	b.presenter.pass(batch.GetTime())
	if batch.GetAwaiting() {
		b.keeper.Clock.Flush(b.timeline.Now())
	} else {
		b.keeper.Clock.Tick(b.timeline.Now())
	}
	b.health.droppedByCore = batch.GetDropped()
	for _, packet := range batch.GetPackets() {
		if backlog.outOfDate(packet) {
			b.health.outOfDate++
			if !packet.Collision {
				continue
			}
			packet = &simproto.SensorPacket{SimTimestamp: packet.SimTimestamp, Collision: true}
		}
		if truth := packet.GroundTruth; truth != nil && truth.Timestamp > b.poseTime {
			b.pose, b.poseTime = &simproto.Pose{X: truth.X, Y: truth.Y, Theta: truth.Theta}, truth.Timestamp
		}
		b.delay.push(packet, b.timeline.Stamp(packet.SimTimestamp))
	}
	if batch.GetAwaiting() {
		// No tick comes until the stack has answered, and Nav2's collision monitor passes on
		// no command until it has a transform for the present.
		predicted := b.robot.TransformUpTo(b.timeline.Now(), b.outlets)
		if predicted {
			b.presenter.predicted()
		}
		b.delay.flush()
	}
	b.health.simulated = backlog.newest
}

func (b *bridge) doChores() error {
	b.localiser.chore(b.robot.InMap(b.pose), b.timeline)
	b.goals.chore(b.timeline, b.driver.commands.Load())
	b.radio.chore()
	b.health.chore(b.timeline, b.driver.commands.Load())
	return b.keeper.Poll()
}
