// Package ros is what the bridge needs of a ROS node, be it ROS 1 or ROS 2, and the
// rules for names that the two share.
package ros

import (
	"io"

	"paddock/msgs"
)

// Node is a member of a ROS graph. Its methods, and those of what they return, may be
// called from any goroutine. Topics and services go by their full names, such as
// "/robot_1/scan": see Names.Resolve.
//
// Handlers run on the node's goroutines, one at a time for each subscription or service,
// and may publish. A topic's handler must not block, nor keep its arguments.
type Node interface {
	// Advertise starts a publisher.
	Advertise(topic string, typ *msgs.Type, qos QoS) (Publisher, error)

	// Subscribe takes a topic from publishers of any of the types, and hands over each
	// message as the type that it came as. What does not decode is dropped.
	Subscribe(topic string, qos QoS, handle func(msgs.Message), types ...*msgs.Type) (Subscription, error)

	// SubscribeRaw takes a topic of whatever type its publishers turn out to have, and
	// hands over the bytes in the node's own format. The type holds what the publisher
	// told of it, which is enough for Advertise on another node of the same kind.
	// A node never hears its own publishers.
	SubscribeRaw(topic string, qos QoS, handle func(typ *msgs.Type, data []byte)) (Subscription, error)

	// Serve answers calls to a service. The handler may take its time.
	Serve(name string, service *msgs.Service, handle func(request msgs.Message) (response msgs.Message)) (io.Closer, error)

	// Bundle calls publish, and may hold back what is published meanwhile, to send it
	// together when publish returns. The order is kept.
	Bundle(publish func())

	// ID tells this node from all others in the graph.
	ID() string

	// OtherPublishers returns the IDs of the other nodes that publish a topic, whether
	// or not this one subscribes to it.
	OtherPublishers(topic string) []string

	// OpenBoard joins a board of the graph, whose name is a full name as for a topic.
	OpenBoard(name string) (Board, error)

	// Mismatches returns the peers that cannot exchange messages with this node, in order of topic.
	Mismatches() []Mismatch

	// Close leaves the graph, and closes all that the node has started.
	Close() error
}

// Board holds one short text for each node of a graph. A text outlasts its node for as long as
// the graph does, so that a node that restarts finds it. A board closes with its node.
type Board interface {
	// Post replaces this node's text. It never waits for the graph.
	Post(text string)
	// Take returns the other nodes' texts that have come since the last call, some perhaps
	// again. It is cheap enough to call at each tick.
	Take() []string
	// Current reports whether no text is known to be on its way.
	Current() bool
}

// QoS is the quality of service of a topic. ROS 1 has no BestEffort.
type QoS struct {
	// Depth is how many messages are kept for a subscriber that lags or comes late.
	Depth int
	// Latched is transient local: subscribers get what was published before they came.
	Latched bool
	// BestEffort gives up on lost messages. A subscription with it matches every publisher.
	BestEffort bool
	// Relay marks an end of a link to other graphs. Such a subscription ignores such a
	// publisher, so that two links in one graph do not repeat each other.
	Relay bool
}

// Publisher sends one topic. It never waits for a subscriber, and keeps no reference to
// what it is given.
type Publisher interface {
	Publish(m msgs.Message)
	// PublishRaw sends bytes that came from SubscribeRaw.
	PublishRaw(data []byte)
	// Matches counts the subscribers. It is cheap enough to ask before each message.
	Matches() Matches
	// Close withdraws the publisher from the graph.
	Close() error
}

// Subscription receives one topic until it is closed.
type Subscription interface {
	// Matches counts the publishers.
	Matches() Matches
	Close() error
}

// Matches counts the peers of a publisher or subscription.
type Matches struct {
	Current int
	// Total includes those that have left, so that it rises with each newcomer.
	Total int
}

// Mismatch is a peer's publisher or subscriber that shares a topic with one of ours,
// but cannot exchange messages with it.
type Mismatch struct {
	Topic  string
	Peer   string // a DDS participant, or a ROS 1 node by its name or URI
	Reason string // such as "it wants transient local, and we offer volatile"
}
