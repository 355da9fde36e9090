package bridge

import (
	"log/slog"
	"math"
	"sync"
	"sync/atomic"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/ros"
)

// commandForwarder sends each command to the core at once; in lockstep that lets time run.
// It never repeats a command, so that the core's time-out sees a dead stack.
type commandForwarder struct {
	commands atomic.Uint64 // how many have come

	wheels       *rosconv.WheelDrive // nil unless the stack drives by wheel
	subscription ros.Subscription
	conn         atomic.Pointer[client.Conn]
	latest       chan *simproto.TwistCommand
	done         chan struct{}
	warnOnce     sync.Once
}

// Drive says how a stack moves its robot.
type Drive string

// With DriveAuto it is by wheel if the description has topic-based hardware.
const (
	DriveAuto    Drive = "auto"
	DriveByTwist Drive = "twist"
	DriveByWheel Drive = "wheels"
)

func (d Drive) byWheel(model *simproto.RobotModel) bool {
	return d == DriveByWheel || d != DriveByTwist && model.GetDescription().GetJointCommandsTopic() != ""
}

// CommandTopic returns the full name of the topic that drives a robot of that model.
func (c Config) CommandTopic(model *simproto.RobotModel) string {
	name := rosconv.CommandTopic(model).Name
	if c.Drive.byWheel(model) {
		name, _ = rosconv.WheelTopics(model)
	}
	return c.namesFor(model).Resolve(name)
}

// namesFor allows for a description that has the robot's namespace in its topics already.
func (c Config) namesFor(model *simproto.RobotModel) ros.Names {
	names := c.Names
	names.MayRepeatNamespace = model.GetDescription() != nil
	return names
}

func startCommandForwarder(node ros.Node, config Config, model *simproto.RobotModel) (f *commandForwarder, err error) {
	f = &commandForwarder{latest: make(chan *simproto.TwistCommand, 1), done: make(chan struct{})}
	types := []*msgs.Type{new(msgs.Twist).Type(), new(msgs.TwistStamped).Type()}
	if config.Drive.byWheel(model) {
		if f.wheels, err = rosconv.NewWheelDrive(model); err != nil {
			return nil, err
		}
		types = []*msgs.Type{new(msgs.JointState).Type()}
	}
	f.subscription, err = node.Subscribe(config.CommandTopic(model), ros.QoS{Depth: 1, BestEffort: true}, f.receive, types...)
	if err != nil {
		return nil, err
	}
	go f.send()
	return f, nil
}

// setConn says where commands go. With nil they are dropped: they would be stale later.
func (f *commandForwarder) setConn(conn *client.Conn) { f.conn.Store(conn) }

func (f *commandForwarder) stop() {
	_ = f.subscription.Close() // nothing is lost if it fails
	close(f.done)
}

func (f *commandForwarder) receive(m msgs.Message) {
	var twist *msgs.Twist
	switch m := m.(type) {
	case *msgs.Twist:
		twist = m
	case *msgs.TwistStamped:
		twist = &m.Twist // publishers stamp it by any clock, or not at all
	case *msgs.JointState:
		var err error
		if twist, err = f.wheels.Twist(m); err != nil {
			f.warnOnce.Do(func() { slog.Warn("ignoring each joint command like this one", "cause", err) })
			return
		}
	}
	command := &simproto.TwistCommand{Linear: float32(twist.Linear.X), Lateral: float32(twist.Linear.Y), Angular: float32(twist.Angular.Z)}
	if sum := float64(command.Linear) + float64(command.Lateral) + float64(command.Angular); math.IsNaN(sum) || math.IsInf(sum, 0) {
		f.warnOnce.Do(func() { slog.Warn("ignoring each cmd_vel that holds NaN or an infinity") })
		return
	}
	f.commands.Add(1)
	select {
	case <-f.latest: // the socket is slow, and only the newest matters
	default:
	}
	f.latest <- command
}

func (f *commandForwarder) send() {
	for {
		select {
		case command := <-f.latest:
			conn := f.conn.Load()
			if conn == nil {
				continue
			}
			if err := conn.Drive(command); err != nil {
				conn.Close() // so that its reader notices too
			}
		case <-f.done:
			return
		}
	}
}
