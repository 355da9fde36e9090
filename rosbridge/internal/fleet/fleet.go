// Package fleet observes the core and shows the whole fleet in one ROS graph, for rviz:
// the map, one tree of true poses, markers, and the robots' scans.
package fleet

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/control"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

// pollPeriod is the wall time between polls, which do the work that need not follow each update.
const pollPeriod = 250 * time.Millisecond

// Config is how the fleet appears in ROS.
type Config struct {
	Names ros.Names
	// Rate is the most updates per wall second.
	Rate float64
	// WallClock stamps messages with this machine's time, and publishes no /clock.
	WallClock bool
	// Services offers simulation_interfaces, which only ROS 2 has.
	Services bool
}

// fleet belongs to the goroutine that calls Run.
type fleet struct {
	address  core.Address
	node     ros.Node
	config   Config
	timeSync *simtime.Synchronizer
	timeline *simtime.Timeline
	now      atomic.Int64 // the timeline's, for the services' goroutines

	tf, tfStatic, markers ros.Publisher
	grid                  mapPublisher
	cloud                 *cloud

	robots     []*robot // in the roster's order
	byID       map[int32]*robot
	things     []*simproto.Roster_Thing
	latest     *simproto.Fleet
	stamp      time.Duration // of latest
	transforms msgs.TFMessage
	redraw     bool    // the markers are out of date
	watched    []int32 // the robots whose scans the core sends
}

// Run shows the fleet until ctx ends. It waits for the core, and outlasts its restarts.
func Run(ctx context.Context, address core.Address, node ros.Node, config Config) error {
	f, err := newFleet(address, node, config)
	if err == nil && config.Services {
		err = control.Serve(ctx, address, node, config.Names, func() time.Duration { return time.Duration(f.now.Load()) })
	}
	for err == nil {
		var conn *client.Conn
		conn, err = address.Connect(ctx, func(conn *client.Conn) error {
			return conn.Observe(ctx, &simproto.Observe{Rate: config.Rate})
		})
		if err == nil {
			err = f.observe(ctx, conn)
		}
	}
	return err
}

func newFleet(address core.Address, node ros.Node, config Config) (f *fleet, err error) {
	f = &fleet{address: address, node: node, config: config, cloud: newCloud(), stamp: -1}
	var wall func() time.Time
	if config.WallClock {
		wall = time.Now
	}
	if f.timeSync, err = simtime.NewSynchronizer(node, config.Names, wall, config.Rate); err != nil {
		return nil, err
	}
	f.timeline = f.timeSync.Timeline
	advertise := func(topic string, m msgs.Message, qos ros.QoS) (publisher ros.Publisher) {
		if err == nil {
			publisher, err = node.Advertise(config.Names.Resolve(topic), m.Type(), qos)
		}
		return publisher
	}
	f.tf = advertise("/tf", new(msgs.TFMessage), ros.QoS{Depth: 10, Simulator: true})
	f.tfStatic = advertise("/tf_static", new(msgs.TFMessage), ros.QoS{Depth: 1, Latched: true, Simulator: true})
	f.grid = mapPublisher{node: node, names: config.Names}
	f.markers = advertise(rosconv.MarkersTopic.Name, new(msgs.MarkerArray), ros.QoS{Depth: 1, Latched: true})
	f.cloud.publisher = advertise("fleet/scans", new(msgs.PointCloud2), ros.QoS{Depth: 2})
	return f, err
}

// observe returns nil when the connection is lost.
func (f *fleet) observe(ctx context.Context, conn *client.Conn) error {
	slog.Info("observing the core", "address", f.address.HostPort)
	stream, welcome := core.NewStream(conn), conn.Welcome()
	defer stream.Close()
	f.timeSync.Join(ctx, welcome.GetRunId(), welcome.GetTime(), nil)
	defer f.timeSync.Leave()
	f.watched = nil

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The core may take a while to draw a large map, and the robots need not wait for it.
	grids := make(chan *msgs.OccupancyGrid, 1)
	go func() { grids <- awaitMap(ctx, f.address) }()
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()

	var err error
	for err == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case grid := <-grids:
			if grid != nil {
				grid.Header = msgs.Header{Stamp: rosconv.Stamp(f.timeline.Unique()), FrameID: rosconv.MapFrame}
				grid.Info.MapLoadTime = grid.Header.Stamp
				err = f.grid.replace(grid)
			}
		case <-ticker.C:
			err = f.poll(stream)
		case message, open := <-stream.Messages:
			if !open {
				slog.Warn("lost the core", "reason", stream.Close())
				return nil
			}
			if roster := message.GetRoster(); roster != nil {
				err = f.setRoster(roster)
			} else if update := message.GetFleet(); update != nil {
				f.node.Bundle(func() { f.update(update) })
			}
		}
	}
	return err
}

func (f *fleet) poll(stream *core.Stream) error {
	if f.redraw {
		f.redraw = false
		f.markers.Publish(f.drawMarkers())
	}
	// Scans are most of the traffic, so ask only for those that somebody looks at.
	var watched []int32
	for _, r := range f.robots {
		if f.cloud.wanted() || r.watched() {
			watched = append(watched, r.id)
		}
	}
	if !slices.Equal(watched, f.watched) {
		f.watched = watched
		stream.Observe(&simproto.Observe{Rate: f.config.Rate, ScansOf: watched})
	}
	return errors.Join(f.grid.poll(), f.timeSync.Poll())
}

func (f *fleet) update(update *simproto.Fleet) {
	if len(update.RobotPoses) != 3*len(f.robots) || len(update.ThingPoses) != 3*len(f.things) {
		return // it belongs to another roster
	}
	f.redraw = f.redraw || !rosconv.SameMarkers(f.latest, update)
	f.latest = update
	f.timeSync.Advance(update.Time)
	f.timeSync.Clock.Flush(f.timeline.Now())
	f.now.Store(int64(f.timeline.Now()))

	f.publishTransforms(update)
	for _, packet := range update.Scans {
		if r := f.byID[packet.GetRobotId()]; r != nil && packet.GetGroundTruth() != nil {
			r.publishScans(packet, f.timeline)
			f.cloud.remember(r, packet)
		}
	}
	if len(update.Scans) > 0 {
		f.cloud.publish(f.robots, f.timeline)
	}
}

// publishTransforms also gives the pose that each scan was taken from, so that scans
// lie exactly on the walls and not where an interpolation would put them.
func (f *fleet) publishTransforms(update *simproto.Fleet) {
	stamp, all := f.timeline.Stamp(update.Time), f.transforms.Transforms[:0]
	for _, packet := range update.Scans {
		if r, truth := f.byID[packet.GetRobotId()], packet.GetGroundTruth(); r != nil && truth != nil {
			all = r.appendTransform(all, truth, min(stamp, f.timeline.Stamp(truth.Timestamp)))
		}
	}
	for i, r := range f.robots {
		all = r.appendTransform(all, poseIn(update, update.RobotPoses, update.RobotStances, i), stamp)
	}
	if stamp > f.stamp {
		f.stamp = stamp
		for i, thing := range f.things {
			all = append(all, rosconv.Tilted(rosconv.MapFrame, rosconv.ThingFrame(thing.GetName()), poseIn(update, update.ThingPoses, update.ThingStances, i), stamp))
		}
	}
	f.transforms.Transforms = all
	if len(all) > 0 && f.tf.Matches().Current > 0 {
		f.tf.Publish(&f.transforms)
	}
}

// poseIn returns the pose of body i among those of an update.
func poseIn(update *simproto.Fleet, poses, stances []float32, i int) *simproto.OdometryData {
	origin, pose := update.GetOrigin(), poses[3*i:]
	at := &simproto.OdometryData{X: origin.GetX() + float64(pose[0]), Y: origin.GetY() + float64(pose[1]), Theta: float64(pose[2])}
	if len(stances) >= 4*(i+1) {
		at.Z, at.Roll, at.Pitch = stances[4*i], stances[4*i+1], stances[4*i+2]
	}
	return at
}

func (f *fleet) drawMarkers() *msgs.MarkerArray {
	robots := make([]rosconv.MarkedRobot, len(f.robots))
	for i, r := range f.robots {
		robots[i] = rosconv.MarkedRobot{ID: r.id, Name: r.name, Frame: r.footprint, Body: r.model.GetBody()}
	}
	return rosconv.Markers(robots, f.things, f.latest)
}
