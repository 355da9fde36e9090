// Package loadgen drives robots in a running core, through the client that users get,
// and measures what arrives.
package loadgen

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	simproto "paddock/proto"
	"paddock/proto/client"
)

// warmUp lets queues that filled while robots were joining empty before the measuring.
const warmUp = time.Second

// Load says what to put on which core.
type Load struct {
	Core, Token         string
	Robots, Connections int
	// Model may be empty, for the core's default. Cameras names those whose frames each robot fetches.
	Model   string
	Cameras []string
	// Gather wakes each connection only for its scans, as a bridge asks whose stack reads nothing else.
	Gather bool
	Length time.Duration // wall time
}

// Result covers the measured time, but for Dropped, which covers the whole run.
type Result struct {
	// RealTimeFactor is that of the connection that saw the least time pass.
	RealTimeFactor float64 `json:"real_time_factor"`
	Packets        int     `json:"packets"`
	Scans          int     `json:"scans"`
	Frames         int64   `json:"frames"`
	Dropped        uint64  `json:"dropped"`
	// Seconds from a tick's end until its packets were decoded.
	DelayMedian float64 `json:"delay_median"`
	DelayP99    float64 `json:"delay_p99"`
}

// Run joins the robots, steers each by its scans for the load's length, and leaves.
func (l Load) Run(ctx context.Context) (Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop(nil)

	var measuring atomic.Bool
	var frames atomic.Int64
	drivers := make([]driver, l.Connections)
	for i := range drivers {
		conn, err := client.Dial(ctx, l.Core, client.Options{Token: l.Token})
		if err != nil {
			return Result{}, err
		}
		context.AfterFunc(ctx, conn.Close)
		share := (l.Robots + i) / l.Connections
		robots, err := conn.JoinMany(ctx, share, &simproto.Join{Model: l.Model})
		if err != nil {
			return Result{}, err
		}
		running.Go(func() { stop(drivers[i].drive(conn, &measuring)) })
		for _, robot := range robots {
			if l.Gather {
				_ = conn.Subscribe(&simproto.Subscribe{RobotId: robot.RobotId, Gather: true, Beat: robot.Time}) // the driver reports a broken connection
			}
			for _, camera := range l.Cameras {
				running.Go(func() { stop(watch(ctx, conn, robot.RobotId, camera, &measuring, &frames)) })
			}
		}
	}
	for _, phase := range []time.Duration{warmUp, l.Length} {
		select {
		case <-time.After(phase):
			measuring.Store(!measuring.Load())
		case <-ctx.Done():
			return Result{}, context.Cause(ctx)
		}
	}
	stop(nil)
	running.Wait()
	result := sumUp(drivers)
	result.Frames = frames.Load()
	return result, nil
}

// watch counts a camera's frames until the context ends.
func watch(ctx context.Context, conn *client.Conn, robot int32, camera string, measuring *atomic.Bool, count *atomic.Int64) error {
	frames, err := conn.Frames(ctx, robot, camera)
	if err != nil {
		return err
	}
	defer frames.Close()
	for {
		if _, err := frames.Next(ctx); err != nil {
			return err
		}
		if measuring.Load() {
			count.Add(1)
		}
	}
}

// driver steers one connection's robots, and counts what arrives.
type driver struct {
	packets, scans int
	dropped        uint64
	delays         histogram
	first, last    moment
}

type moment struct {
	wall      time.Time
	simulated float64
}

// drive runs until the connection is closed.
func (d *driver) drive(conn *client.Conn, measuring *atomic.Bool) error {
	var commands []*simproto.TwistCommand
	lockstep := conn.Welcome().Lockstep
	for answer := lockstep; ; {
		if answer {
			if err := conn.Drive(commands...); err != nil {
				return err
			}
			commands = commands[:0]
		}
		message, err := conn.Next(context.Background())
		if err != nil {
			return err
		}
		batch := message.GetBatch()
		if batch != nil {
			d.dropped = batch.Dropped
			if measuring.Load() {
				d.count(batch, time.Now())
			}
		}
		for _, packet := range batch.GetPackets() {
			if packet.Lidar != nil {
				commands = append(commands, steer(packet))
			}
		}
		answer = batch.GetAwaiting() || !lockstep && len(commands) > 0
	}
}

func (d *driver) count(batch *simproto.Batch, now time.Time) {
	d.last = moment{now, batch.Time}
	if d.first.wall.IsZero() {
		d.first = d.last
	}
	d.delays.add(now.Sub(time.Unix(0, int64(batch.WallTime))))
	d.packets += len(batch.Packets)
	for _, packet := range batch.Packets {
		if packet.Lidar != nil {
			d.scans++
		}
	}
}

// steer drives on while the middle third of the scan is free, and turns otherwise.
func steer(packet *simproto.SensorPacket) *simproto.TwistCommand {
	command := &simproto.TwistCommand{RobotId: packet.RobotId, Linear: 0.5}
	ranges := packet.Lidar.Ranges
	switch {
	case packet.Collision:
		command.Linear = -0.2
	case slices.ContainsFunc(ranges[len(ranges)/3:2*len(ranges)/3], func(distance float32) bool { return distance < 0.55 }):
		command.Linear, command.Angular = 0, 1.5
	}
	return command
}

func sumUp(drivers []driver) Result {
	result := Result{RealTimeFactor: math.MaxFloat64}
	var delays histogram
	for i := range drivers {
		d, factor := &drivers[i], 0.0
		if wall := d.last.wall.Sub(d.first.wall); wall > 0 {
			factor = (d.last.simulated - d.first.simulated) / wall.Seconds()
		}
		result.RealTimeFactor = min(result.RealTimeFactor, factor)
		result.Packets += d.packets
		result.Scans += d.scans
		result.Dropped += d.dropped
		delays.merge(&d.delays)
	}
	result.DelayMedian, result.DelayP99 = delays.quantile(0.5), delays.quantile(0.99)
	return result
}
