// Package wander is the smallest useful ROS stack: a node that roams by its lidar.
package wander

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// Config describes the robot.
type Config struct {
	Names ros.Names
	// Speed is the most that it asks for, in m/s.
	Speed float64
	// Radius is that of a circle round the lidar that holds the body, in metres.
	Radius float64
}

// Run answers each message on scan with one on cmd_vel, until ctx ends. It also takes
// collision as a bumper, for what lies below the lidar, and the lidar's mount from /tf_static.
func Run(ctx context.Context, node ros.Node, config Config) error {
	commands, err := node.Advertise(config.Names.Resolve("cmd_vel"), new(msgs.Twist).Type(), ros.QoS{Depth: 1})
	if err != nil {
		return err
	}
	sensor := ros.QoS{Depth: 1, BestEffort: true}
	var bumped atomic.Bool
	_, err = node.Subscribe(config.Names.Resolve("collision"), sensor, func(m msgs.Message) {
		if m.(*msgs.Bool).Data {
			bumped.Store(true)
		}
	}, new(msgs.Bool).Type())
	if err != nil {
		return err
	}
	var frames staticFrames
	_, err = node.Subscribe(config.Names.Resolve("/tf_static"), ros.QoS{Depth: 100, Latched: true}, func(m msgs.Message) {
		frames.add(m.(*msgs.TFMessage))
	}, new(msgs.TFMessage).Type())
	if err != nil {
		return err
	}
	pilot := &pilot{speed: config.Speed, radius: config.Radius, random: rand.New(rand.NewPCG(rand.Uint64(), 0))}
	_, err = node.Subscribe(config.Names.Resolve("scan"), sensor, func(m msgs.Message) {
		scan := m.(*msgs.LaserScan)
		linear, angular := pilot.steer(scan, frames.mountOf(scan.Header.FrameID), bumped.Swap(false))
		commands.Publish(&msgs.Twist{Linear: msgs.Vector3{X: linear}, Angular: msgs.Vector3{Z: angular}})
	}, new(msgs.LaserScan).Type())
	if err != nil {
		return err
	}
	<-ctx.Done()
	return ctx.Err()
}
