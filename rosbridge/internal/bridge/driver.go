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

// driver forwards /cmd_vel to the core as it comes, which in lockstep is the stack's
// answer. It never repeats a command, so that the core's time-out sees a dead stack.
type driver struct {
	commands atomic.Uint64 // how many have come

	subscription ros.Subscription
	conn         atomic.Pointer[client.Conn]
	latest       chan *simproto.TwistCommand
	done         chan struct{}
	warnOnce     sync.Once
}

func startDriver(node ros.Node, names ros.Names) (d *driver, err error) {
	d = &driver{latest: make(chan *simproto.TwistCommand, 1), done: make(chan struct{})}
	d.subscription, err = node.Subscribe(names.Resolve(rosconv.CommandTopic.Name), ros.QoS{Depth: 1, BestEffort: true}, d.receive,
		new(msgs.Twist).Type(), new(msgs.TwistStamped).Type())
	if err != nil {
		return nil, err
	}
	go d.send()
	return d, nil
}

// steer says where commands go. With nil they are dropped: they would be stale later.
func (d *driver) steer(conn *client.Conn) { d.conn.Store(conn) }

func (d *driver) stop() {
	_ = d.subscription.Close() // nothing is lost if it fails
	close(d.done)
}

func (d *driver) receive(m msgs.Message) {
	twist, plain := m.(*msgs.Twist)
	if !plain {
		twist = &m.(*msgs.TwistStamped).Twist // publishers stamp it by any clock, or not at all
	}
	command := &simproto.TwistCommand{Linear: float32(twist.Linear.X), Lateral: float32(twist.Linear.Y), Angular: float32(twist.Angular.Z)}
	if sum := float64(command.Linear) + float64(command.Lateral) + float64(command.Angular); math.IsNaN(sum) || math.IsInf(sum, 0) {
		d.warnOnce.Do(func() { slog.Warn("ignoring each cmd_vel that holds NaN or an infinity") })
		return
	}
	d.commands.Add(1)
	select {
	case <-d.latest: // the socket is slow, and only the newest matters
	default:
	}
	d.latest <- command
}

func (d *driver) send() {
	for {
		select {
		case command := <-d.latest:
			if conn := d.conn.Load(); conn != nil && conn.Drive(command) != nil {
				conn.Close() // so that its reader notices too
			}
		case <-d.done:
			return
		}
	}
}
