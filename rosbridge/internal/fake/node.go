// Package fake gives tests a scripted core and a ROS node in memory, so that they can
// stage what real peers do only by chance.
package fake

import (
	"cmp"
	"slices"
	"sync"
	"testing"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// Node records what is published. The parts of ros.Node that it lacks panic.
type Node struct {
	ros.Node
	mu     sync.Mutex
	topics map[string]*Topic
	rivals []string

	// Board is the only one. Nodes that are given the same are in one graph.
	Board *Board
}

// Topic is both the publisher and the subscription of one name.
type Topic struct {
	ros.Publisher
	node     *Node
	name     string
	open     bool
	qos      ros.QoS
	matches  ros.Matches
	handle   func(msgs.Message)
	messages []msgs.Message
	rivals   []string
}

func (n *Node) locked(do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	do()
}

// Topic returns a topic, whether or not the node uses it yet.
func (n *Node) Topic(name string) (topic *Topic) {
	n.locked(func() {
		if n.topics == nil {
			n.topics = map[string]*Topic{}
		}
		if n.topics[name] == nil {
			n.topics[name] = &Topic{node: n, name: name}
		}
		topic = n.topics[name]
	})
	return topic
}

// Advertise implements ros.Node.
func (n *Node) Advertise(name string, _ *msgs.Type, qos ros.QoS) (ros.Publisher, error) {
	topic := n.Topic(name)
	n.locked(func() { topic.open, topic.qos = true, qos })
	return topic, nil
}

// Subscribe implements ros.Node.
func (n *Node) Subscribe(name string, qos ros.QoS, handle func(msgs.Message), _ ...*msgs.Type) (ros.Subscription, error) {
	topic := n.Topic(name)
	n.locked(func() { topic.open, topic.qos, topic.handle = true, qos, handle })
	return topic, nil
}

// Bundle implements ros.Node.
func (*Node) Bundle(publish func()) { publish() }

// ID implements ros.Node.
func (*Node) ID() string { return "m" }

// OpenBoard implements ros.Node.
func (n *Node) OpenBoard(string) (ros.Board, error) {
	return &boardMember{board: cmp.Or(n.Board, new(Board))}, nil
}

// Mismatches implements ros.Node.
func (*Node) Mismatches() []ros.Mismatch { return nil }

// OtherPublishers returns what SetOtherPublishers was given, on the node or on the topic.
func (n *Node) OtherPublishers(name string) (ids []string) {
	topic := n.Topic(name)
	n.locked(func() { ids = slices.Concat(n.rivals, topic.rivals) })
	return ids
}

// SetOtherPublishers names the other publishers of every topic.
func (n *Node) SetOtherPublishers(ids ...string) { n.locked(func() { n.rivals = ids }) }

// SetOtherPublishers names the other publishers of this topic.
func (t *Topic) SetOtherPublishers(ids ...string) { t.node.locked(func() { t.rivals = ids }) }

// Publish keeps a copy of m.
func (t *Topic) Publish(m msgs.Message) {
	kept := m.Type().New()
	if err := msgs.Decode(msgs.Append(nil, m, msgs.CDR), kept, msgs.CDR); err != nil {
		panic(err)
	}
	t.node.locked(func() { t.messages = append(t.messages, kept) })
}

// Matches counts the calls of AddPeer.
func (t *Topic) Matches() (matches ros.Matches) {
	t.node.locked(func() { matches = t.matches })
	return matches
}

// Close implements ros.Publisher and ros.Subscription.
func (t *Topic) Close() error {
	t.node.locked(func() { t.open = false })
	return nil
}

// Open reports whether the node publishes or subscribes to the topic now, and how.
func (t *Topic) Open() (open bool, qos ros.QoS) {
	t.node.locked(func() { open, qos = t.open, t.qos })
	return open, qos
}

// AddPeer matches one more peer.
func (t *Topic) AddPeer() *Topic {
	t.node.locked(func() {
		t.matches.Current++
		t.matches.Total++
	})
	return t
}

// Deliver hands a message to the subscription.
func (t *Topic) Deliver(m msgs.Message) {
	var handle func(msgs.Message)
	t.node.locked(func() { handle = t.handle })
	handle(m)
}

// Published returns all messages so far, once there are at least count.
func Published[M msgs.Message](t testing.TB, topic *Topic, count int) (all []M) {
	t.Helper()
	var messages []msgs.Message
	testenv.Eventually(t, "messages on "+topic.name, func() bool {
		topic.node.locked(func() { messages = slices.Clone(topic.messages) })
		return len(messages) >= count
	})
	for _, m := range messages {
		all = append(all, m.(M))
	}
	return all
}
