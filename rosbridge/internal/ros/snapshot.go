package ros

import "paddock/msgs"

// Snapshot is a snapshot of a whole ROS graph, without the node that took it.
type Snapshot []*Member

// Member is another node, or the part of a DDS process that belongs to no known node.
type Member struct {
	// Name is the node's full name. It is empty if that is not known.
	Name string
	// Process is the address of the node's process. Nodes of one process have the same value.
	Process string
	// Paddock is set for one of Paddock's own programs, if the middleware reveals that.
	Paddock bool
	// Failure says why a node that a ROS 1 master lists does not answer. Its endpoints then have no types.
	Failure error

	Publishes, Subscribes []Endpoint
}

// Endpoint is a publisher or a subscriber.
type Endpoint struct {
	Topic string
	// ID is what a Tracer calls a publisher. It is unique among those of its topic.
	ID string
	// Type is such as "geometry_msgs/msg/Twist", also in ROS 1. It is empty for any type.
	Type string
	// QoS leaves Depth at zero. In ROS 1 it is all zero.
	QoS QoS
	// Policy names any other DDS policy that the endpoint sets and the bridge cannot satisfy.
	Policy string
}

// Tracer is a node that can tell who sent a message.
type Tracer interface {
	// Trace is like Node.Subscribe, but also gives the publisher's Endpoint.ID. It lasts until the node closes.
	Trace(topic string, qos QoS, handle func(publisher string, m msgs.Message), typ *msgs.Type) error
}
