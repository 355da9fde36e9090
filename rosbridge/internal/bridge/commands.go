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

// commandForwarder sends each /cmd_vel to the core at once; in lockstep that lets time run.
// It never repeats a command, so that the core's time-out sees a dead stack.
type commandForwarder struct {
	commands atomic.Uint64 // how many have come

	subscription ros.Subscription
	conn         atomic.Pointer[client.Conn]
	latest       chan *simproto.TwistCommand
	done         chan struct{}
	warnOnce     sync.Once
}

func startCommandForwarder(node ros.Node, names ros.Names) (f *commandForwarder, err error) {
	f = &commandForwarder{latest: make(chan *simproto.TwistCommand, 1), done: make(chan struct{})}
	f.subscription, err = node.Subscribe(names.Resolve(rosconv.CommandTopic.Name), ros.QoS{Depth: 1, BestEffort: true}, f.receive,
		new(msgs.Twist).Type(), new(msgs.TwistStamped).Type())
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
	twist, plain := m.(*msgs.Twist)
	if !plain {
		twist = &m.(*msgs.TwistStamped).Twist // publishers stamp it by any clock, or not at all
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
