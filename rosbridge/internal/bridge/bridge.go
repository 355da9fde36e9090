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
	"paddock/rosbridge/internal/alarm"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
	"paddock/rosbridge/internal/stackclock"
)

// pollPeriod is the wall time between polls, which do the work that no tick of the core triggers.
const pollPeriod = 250 * time.Millisecond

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
	Owners        Owners
	Drive         Drive
	// StackClock, if set, is kept at the world's pace. The session must have asked to follow that.
	StackClock *stackclock.Clock
	// OnConnection, if set, is given the robot each time it joins, and nil when the core is lost.
	OnConnection func(*simproto.Joined)
}

// bridge belongs to the goroutine that calls Run.
type bridge struct {
	session    *Session
	node       ros.Node
	timeSync   *simtime.Synchronizer
	timeline   *simtime.Timeline
	presenter  *presenter
	robot      *rosconv.Robot
	publishers publishers
	subscriber *subscriber
	delay      *sensorDelay
	forwarder  *commandForwarder
	sharer     *topicSharer
	frames     *frameSharer
	localiser  *localiser
	level      *levelPublisher
	goals      *goals
	health     *health
	pacer      *pacer

	// Where the robot truly is, and the core's time of that.
	pose     *simproto.Pose
	poseTime float64
}

// Run serves the robot until ctx ends or the core removes it, and outlasts restarts of
// the core. The caller closes the session and the node afterwards.
func Run(ctx context.Context, session *Session, node ros.Node, config Config) error {
	b, err := newBridge(ctx, session, node, config)
	if err != nil {
		return err
	}
	defer b.forwarder.stop()
	defer b.sharer.stop()
	defer b.frames.stop()
	report := config.OnConnection
	if report == nil {
		report = func(*simproto.Joined) {}
	}
	b.delay = newSensorDelay(func(packet *simproto.SensorPacket, stamp time.Duration) {
		b.robot.Convert(packet, stamp, b.publishers)
		b.subscriber.published(packet, stamp)
		session.conn.Recycle(packet)
	})
	defer b.delay.alarm.Close()
	ticker := alarm.NewTicker(pollPeriod)
	defer ticker.Close()
	for {
		report(session.robot)
		if err := b.serve(ctx, ticker.C); err != nil {
			return err
		}
		report(nil)
		if err := b.reconnect(ctx, ticker.C); err != nil {
			return err
		}
	}
}

func newBridge(ctx context.Context, session *Session, node ros.Node, config Config) (b *bridge, err error) {
	joined := session.robot
	config.Names = config.namesFor(joined.Model)
	names, byWheel := config.Names, config.Drive.byWheel(joined.Model)
	b = &bridge{session: session, node: node, pose: joined.Pose, poseTime: joined.Time}
	b.pacer = newPacer(config.StackClock)
	var wall func() time.Time
	if config.WallClock {
		wall = b.pacer.wallTime
	}
	if b.timeSync, err = simtime.NewSynchronizer(node, names, wall, config.ClockRate); err != nil {
		return nil, err
	}
	b.timeline = b.timeSync.Timeline

	options := rosconv.Options{FramePrefix: config.FramePrefix, FiniteMisses: config.FiniteMisses, ByWheel: byWheel}
	if config.MapAtStart {
		options.MapOrigin = joined.Pose
	}
	b.robot = rosconv.NewRobot(joined.Model, joined.Odom, options)
	for _, skipped := range b.robot.Skipped() {
		slog.Warn("skipping a sensor: use a bridge of the core's release to publish it", "sensor", skipped)
	}
	for _, note := range joined.Model.GetDescription().GetNotes() {
		slog.Warn(note)
	}
	if b.frames, err = startFrameSharer(node, names, b.robot, config.Owners.forModel(joined.Model, byWheel)); err != nil {
		return nil, err
	}
	if b.publishers, err = advertise(node, names, b.robot.Topics()); err != nil {
		return nil, err
	}
	b.presenter = newPresenter(b.robot, rosconv.CommandTopic(joined.Model), b.timeline, config)
	b.subscriber = &subscriber{robot: b.robot, publishers: b.publishers, time: b.timeSync, wallClock: config.WallClock}

	if b.goals, err = newGoals(node, names); err != nil {
		return nil, err
	}
	if b.health, err = newHealth(node, names, b.robot); err != nil {
		return nil, err
	}
	if joined.HasLevels {
		if b.level, err = newLevelPublisher(node, names, joined.Pose.GetLevel()); err != nil {
			return nil, err
		}
	}
	if !config.NoInitialPose {
		if b.localiser, err = newLocaliser(node, names); err != nil {
			return nil, err
		}
	}
	if b.sharer, err = startTopicSharer(node, names, config.Sharing); err != nil {
		return nil, err
	}
	// Discovery goes on while the synchronizer learns the graph's time. Packets wait in the socket.
	b.timeSync.Join(ctx, session.conn.Welcome().GetRunId(), joined.Time, joined.StampOffset)
	b.frames.update(b.timeline.Now(), b.publishers)
	b.robot.PublishFixed(b.timeline.Now(), b.publishers)
	b.frames.offerDescription(b.publishers)
	if err := b.timeSync.Poll(); err != nil {
		return nil, err
	}
	b.forwarder, err = startCommandForwarder(node, config, joined.Model)
	return b, err
}

// serve returns nil when the connection is lost.
func (b *bridge) serve(ctx context.Context, polls <-chan struct{}) error {
	stream := core.NewStream(b.session.conn)
	defer stream.Close()
	defer b.timeSync.Leave()
	if err := b.pacer.join(b.session.conn, b.session.robot); err != nil {
		return err
	}
	defer b.pacer.leave()
	b.presenter.begin(b.session.conn, b.session.robot)
	b.forwarder.setConn(b.session.conn)
	defer b.forwarder.setConn(nil)
	b.subscriber.begin(b.session.conn, b.session.robot.RobotId)
	defer b.subscriber.end()
	defer b.delay.flush()
	b.sharer.setConn(b.session.conn)
	defer b.sharer.setConn(nil)
	b.health.connected(b.session.robot)

	backlog := newBacklog(stream.Messages, b.session.robot.Model.GetSensors(), b.session.request.ControlRate)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-polls:
			if err := b.poll(); err != nil {
				return err
			}
		case <-b.delay.overdue:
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

// reconnect keeps polling meanwhile, so that /diagnostics tells of the outage.
func (b *bridge) reconnect(ctx context.Context, polls <-chan struct{}) error {
	b.health.disconnected()
	oldRun, last := b.session.conn.Welcome().GetRunId(), b.pose
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rejoined := make(chan error)
	go func() { rejoined <- b.session.rejoin(ctx, last) }()
	for {
		select {
		case <-polls:
			if err := b.poll(); err != nil {
				cancel()
				<-rejoined
				return err
			}
		case err := <-rejoined:
			if err != nil {
				return err
			}
			b.resume(ctx, oldRun)
			return nil
		}
	}
}

// resume continues the stack's time and odometry after a reconnection, even if the core has restarted.
func (b *bridge) resume(ctx context.Context, oldRun string) {
	joined, run := b.session.robot, b.session.conn.Welcome().GetRunId()
	b.timeSync.Join(ctx, run, joined.Time, nil)
	if run != oldRun || !joined.Resumed {
		b.robot.Continue(joined.Odom)
		const samePlace = 0.01 // metres
		if math.Hypot(joined.Pose.GetX()-b.pose.GetX(), joined.Pose.GetY()-b.pose.GetY()) > samePlace || joined.Pose.GetLevel() != b.pose.GetLevel() {
			b.localiser.moved(false)
		}
	}
	b.pose, b.poseTime = joined.Pose, joined.Time
}

func (b *bridge) handle(message *simproto.ServerMessage, backlog *backlog) error {
	switch body := message.Body.(type) {
	case *simproto.ServerMessage_Batch:
		b.node.Bundle(func() { b.publish(body.Batch, backlog) })
	case *simproto.ServerMessage_Pace:
		b.pacer.setPace(body.Pace)
	case *simproto.ServerMessage_Goal:
		b.goals.set(b.robot.InMap(body.Goal.GetPose()))
		b.goals.deliver(b.timeline)
	case *simproto.ServerMessage_Moved:
		b.pose, b.poseTime = body.Moved.GetPose(), body.Moved.GetTime()
		b.level.set(b.pose.GetLevel())
		b.localiser.moved(body.Moved.GetSecret())
	case *simproto.ServerMessage_Heard:
		b.sharer.receive(body.Heard.GetBroadcast())
	case *simproto.ServerMessage_Error:
		slog.Warn("the core refused a command", "reason", body.Error.GetMessage())
	case *simproto.ServerMessage_Left:
		return fmt.Errorf("the core removed %s: %s", b.session.robot.Name, body.Left.GetReason())
	}
	return nil
}

func (b *bridge) publish(batch *simproto.Batch, backlog *backlog) {
	// The clock goes first, so that no stamp lies in the stack's future.
	b.pacer.tick(backlog.newest, batch.GetAwaiting())
	b.timeSync.Advance(backlog.newest)
	b.presenter.beforeBatch(batch.GetTime())
	if batch.GetAwaiting() {
		b.timeSync.Clock.Flush(b.timeline.Now())
	} else {
		b.timeSync.Clock.Tick(b.timeline.Now())
	}
	b.frames.update(b.timeline.Now(), b.publishers)
	b.subscriber.update()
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
			b.pose, b.poseTime = &simproto.Pose{X: truth.X, Y: truth.Y, Theta: truth.Theta, Level: truth.Level}, truth.Timestamp
			b.level.set(truth.Level)
		}
		b.delay.push(packet, b.timeline.Stamp(packet.SimTimestamp))
	}
	if batch.GetAwaiting() {
		// No tick comes until the stack has answered, and Nav2's collision monitor passes on
		// no command until it has a transform for the present.
		predicted := b.robot.TransformUpTo(b.timeline.Now(), b.publishers)
		if predicted {
			b.presenter.predicted()
		}
		b.delay.flush()
	} else if b.subscriber.gathers { // No transform needs a head start, and no next tick comes.
		b.delay.flush()
	}
	b.delay.limit(b.pacer.stretch(maxSensorDelay))
	b.health.simulated = backlog.newest
}

func (b *bridge) poll() error {
	b.pacer.reportLoad()
	if b.pacer.stackPollIsDue() {
		b.localiser.poll(b.robot.InMap(b.pose), b.timeline)
		b.goals.poll(b.timeline, b.forwarder.commands.Load())
	}
	b.sharer.poll()
	b.subscriber.update()
	b.frames.update(b.timeline.Now(), b.publishers)
	b.frames.pollDescription(b.publishers)
	b.health.poll(b.timeline, b.forwarder.commands.Load())
	return b.timeSync.Poll()
}
