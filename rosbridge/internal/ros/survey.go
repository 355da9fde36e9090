package ros

// Survey is a whole graph at one moment, as a node that takes no part in it sees it.
type Survey []*Member

// Member is another node, or the part of a DDS process that belongs to no known node.
type Member struct {
	// Name is the node's full name. It is empty if that is not known.
	Name string
	// Process is the same for the nodes of one process, and says where that is.
	Process string
	// Paddock marks a program of ours, where the middleware tells.
	Paddock bool
	// Failure says why a node that a ROS 1 master lists does not answer. Its endpoints then have no types.
	Failure error

	Publishes, Subscribes []Endpoint
}

// Endpoint is a publisher or a subscriber.
type Endpoint struct {
	Topic string
	// Type is such as "geometry_msgs/msg/Twist", also in ROS 1. It is empty for any type.
	Type string
	// QoS has no Depth, and in ROS 1 nothing else either.
	QoS QoS
	// Policy names a further DDS policy that it sets, which the bridge cannot meet.
	Policy string
}
