// Package ros defines the node interface that the bridge uses with both ROS 1 and ROS 2, and the
// naming and remapping rules that the two share.
package ros

import (
	"context"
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

	// Subscribe receives a topic from publishers of any of the types, and calls handle with each
	// message in its publisher's type. Messages that do not decode are dropped.
	Subscribe(topic string, qos QoS, handle func(msgs.Message), types ...*msgs.Type) (Subscription, error)

	// SubscribeRaw receives a topic of any type, and calls handle with the serialized bytes in the
	// node's own wire format. The type holds what the publisher announced, which is enough for
	// Advertise on another node of the same ROS version. A node never receives from its own
	// publishers.
	SubscribeRaw(topic string, qos QoS, handle func(typ *msgs.Type, data []byte)) (Subscription, error)

	// Serve answers calls to a service. The handler may block.
	Serve(name string, service *msgs.Service, handle func(request msgs.Message) (response msgs.Message)) (io.Closer, error)

	// Bundle calls publish, and may hold back what is published meanwhile, to send it
	// together when publish returns. The order is kept.
	Bundle(publish func())

	// ID returns an identifier that no other node in the graph has.
	ID() string

	// OtherPublishers returns the IDs of the other nodes that publish a topic, whether
	// or not this one subscribes to it.
	OtherPublishers(topic string) []string

	// OpenBoard opens the Board with the given full name, which is written like a topic's.
	OpenBoard(name string) (Board, error)

	// Mismatches returns the peers that cannot exchange messages with this node, in order of topic.
	Mismatches() []Mismatch

	// Close leaves the graph, and closes all that the node has started.
	Close() error
}

// Parameters is what a Node has besides in ROS 1, where a robot's description is a parameter.
type Parameters interface {
	// SetParameter puts an XML-RPC value on the master.
	SetParameter(name string, value any)
	// OfferParameter puts a text on the master, unless the stack has put a value there.
	OfferParameter(name, text string)
	// StackParameter returns the text that the stack has put on the master, or "" if there is none.
	StackParameter(ctx context.Context, name string) (string, error)
}

// Board is a key-value store that the nodes of a graph share, with one short text for each node. A
// text stays after its node has gone, for as long as the graph exists, so that a node that restarts
// finds it. A board is closed with its node.
type Board interface {
	// Post replaces this node's text. It never waits for the graph.
	Post(text string)
	// Take returns the other nodes' texts that have arrived since the last call. A text may be
	// returned more than once. It is cheap enough to call at each tick.
	Take() []string
	// Current reports whether the board is up to date, meaning that no other node's text is still
	// expected.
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
	// Relay marks an endpoint that forwards a topic to or from other graphs. A relay subscription
	// ignores relay publishers, so that two relays in one graph do not forward each other's messages.
	Relay bool
	// Simulator marks an endpoint of Paddock's own. A subscription with it hears only the stack: it is
	// not matched with the publishers that have it, nor with relays.
	Simulator bool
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
	// Total includes the peers that have left, so it rises whenever a new one matches.
	Total int
}

// Mismatch is a peer's publisher or subscriber that shares a topic with one of ours,
// but cannot exchange messages with it.
type Mismatch struct {
	Topic  string
	Peer   string // a DDS participant, a node on Zenoh, or a ROS 1 node by its name or URI
	Reason string // such as "it wants transient local, and we offer volatile"
}
