package simtime

import (
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// Clock publishes /clock unless another node does: two would make time go back and forth.
type Clock struct {
	node      ros.Node
	topic     string
	period    time.Duration
	publisher ros.Publisher // nil while another node publishes the clock
	deferred  bool
	due       time.Duration
	message   msgs.Clock
	sent      time.Duration

	now    atomic.Int64 // as Tick or Flush last had it, for the comparison's handler
	leader ros.Subscription
	lead   chan time.Duration // how far the other node's clock is ahead of ours
}

// newClock prepares a clock of rate messages per simulated second; 0 means none.
// It stays silent until elect.
func newClock(node ros.Node, names ros.Names, rate float64) *Clock {
	c := &Clock{node: node, topic: names.Resolve("/clock"), sent: -1}
	if rate > 0 {
		c.period = max(1, rosconv.Seconds(1/rate))
	}
	return c
}

// elect starts to publish if no other node does, and yields to a node with a lower ID that
// started at the same moment. Call it now and then, starting once discovery has had a moment.
func (c *Clock) elect() error {
	if c.period == 0 {
		return nil
	}
	others := c.node.OtherPublishers(c.topic)
	var err error
	switch {
	case c.publisher == nil && len(others) == 0:
		c.deferred = false
		c.publisher, err = c.node.Advertise(c.topic, c.message.Type(), ros.QoS{Depth: 1})
	case c.publisher != nil && len(others) > 0 && slices.Min(others) < c.node.ID():
		err = c.publisher.Close()
		c.publisher = nil
	}
	if err == nil && c.publisher == nil && !c.deferred {
		c.deferred = true
		slog.Info("leaving the clock to another node that publishes it", "topic", c.topic)
	}
	return err
}

// compare starts to measure another node's clock against ours.
func (c *Clock) compare() (err error) {
	if c.leader != nil {
		return nil
	}
	lead := make(chan time.Duration, 1)
	c.lead = lead
	c.leader, err = c.node.Subscribe(c.topic, ros.QoS{Depth: 1, BestEffort: true}, func(m msgs.Message) {
		select {
		case lead <- rosconv.Since(m.(*msgs.Clock).Clock) - time.Duration(c.now.Load()):
		default:
		}
	}, c.message.Type())
	return err
}

// endComparison stops the measuring, if any is under way.
func (c *Clock) endComparison() error {
	leader := c.leader
	if leader == nil {
		return nil
	}
	c.leader, c.lead = nil, nil
	return leader.Close()
}

// Tick publishes the time if a period has passed.
func (c *Clock) Tick(now time.Duration) {
	c.now.Store(int64(now))
	if now >= c.due {
		c.Flush(now)
	}
}

// Flush publishes the time if it is new, as is needed before it stands still.
func (c *Clock) Flush(now time.Duration) {
	c.now.Store(int64(now))
	if c.publisher == nil || now <= c.sent || c.publisher.Matches().Current == 0 {
		return
	}
	c.sent, c.due = now, (now/c.period+1)*c.period
	c.message.Clock = rosconv.Stamp(now)
	c.publisher.Publish(&c.message)
}

// IsNeeded reports whether another node follows this clock, or has one of its own that ours must be measured against.
func (c *Clock) IsNeeded() bool {
	return c.period != 0 && (c.publisher == nil || c.publisher.Matches().Current > 0)
}
