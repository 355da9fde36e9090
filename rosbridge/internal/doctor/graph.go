package doctor

import (
	"path"
	"slices"
	"strings"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
)

var (
	twistType        = new(msgs.Twist).Type().Name
	twistStampedType = new(msgs.TwistStamped).Type().Name
	// robotTopics are those that a preset's bridge publishes.
	robotTopics = rosconv.NewRobot(&simproto.RobotModel{}, nil, rosconv.Options{}).Topics()
)

// graph is a snapshot, sorted by what each member is to the robot.
type graph struct {
	bridges []*ros.Member
	fleets  []*ros.Member // each a "rosbridge fleet"
	stack   []*ros.Member
	// unreachable are the ROS 1 nodes that do not answer.
	unreachable []*ros.Member

	publishers, subscribers map[string][]use // by topic
	heard                   *traffic
	// simTimeOff is for ROS 1, whose master has one setting for all nodes.
	simTimeOff bool
}

// use is an endpoint with its owner.
type use struct {
	ros.Endpoint
	by *ros.Member
}

func newGraph(snapshot ros.Snapshot) *graph {
	g := &graph{publishers: map[string][]use{}, subscribers: map[string][]use{}}
	for _, member := range snapshot {
		switch {
		case isInfrastructure(member):
			continue
		case member.Failure != nil:
			g.unreachable = append(g.unreachable, member)
			continue
		case isBridge(member):
			g.bridges = append(g.bridges, member)
		case slices.ContainsFunc(member.Publishes, func(e ros.Endpoint) bool { return strings.HasSuffix(e.Topic, "/fleet/markers") }):
			g.fleets = append(g.fleets, member)
		default:
			g.stack = append(g.stack, member)
		}
		for _, endpoint := range member.Publishes {
			g.publishers[endpoint.Topic] = append(g.publishers[endpoint.Topic], use{endpoint, member})
		}
		for _, endpoint := range member.Subscribes {
			g.subscribers[endpoint.Topic] = append(g.subscribers[endpoint.Topic], use{endpoint, member})
		}
	}
	return g
}

// isInfrastructure reports whether a node is a tool or daemon, which runs with or without a stack.
func isInfrastructure(m *ros.Member) bool {
	return m.Name == "/rosout" || isCalled(m, "_ros2cli_daemon", nodePrefix, "_"+nodePrefix)
}

// isCalled reports whether a node's name, without its namespace, starts with one of the prefixes.
func isCalled(m *ros.Member, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path.Base(m.Name), prefix) })
}

// isBridge goes by types, since every name can be remapped.
func isBridge(m *ros.Member) bool {
	for _, topic := range robotTopics {
		optional := topic == rosconv.DescriptionTopic || topic.Type == new(msgs.Imu).Type()
		if !optional && !slices.ContainsFunc(m.Publishes, func(e ros.Endpoint) bool { return e.Type == topic.Type.Name }) {
			return false
		}
	}
	return slices.ContainsFunc(m.Subscribes, func(e ros.Endpoint) bool { return isCommand(e) || isJointState(e) })
}

func isJointState(e ros.Endpoint) bool { return e.Type == new(msgs.JointState).Type().Name }

func isCommand(e ros.Endpoint) bool { return e.Type == twistType || e.Type == twistStampedType }

// sources are the members that bring the simulator into the graph.
func (g *graph) sources() []*ros.Member { return slices.Concat(g.bridges, g.fleets) }

func (g *graph) isSource(m *ros.Member) bool {
	return slices.Contains(g.bridges, m) || slices.Contains(g.fleets, m)
}

// nodesBehind returns the nodes that a member may work for. tf2's listener makes a node of its
// own, whose name tells the user nothing, so the other nodes of its process stand for it.
func (g *graph) nodesBehind(m *ros.Member) (nodes []*ros.Member) {
	isHelper := func(m *ros.Member) bool { return m.Name == "" || isCalled(m, "transform_listener_impl") }
	for _, other := range g.stack {
		if isHelper(m) && other.Process == m.Process && !isHelper(other) {
			nodes = append(nodes, other)
		}
	}
	if len(nodes) == 0 {
		return []*ros.Member{m}
	}
	return nodes
}

// staticTopicOf returns the /tf_static that goes with a /tf: the one that the same source publishes.
func (g *graph) staticTopicOf(tf string) string {
	for _, source := range owners(g.publishers[tf]) {
		for _, endpoint := range source.Publishes {
			if g.isSource(source) && endpoint.Type == transformsType.Name && endpoint.Topic != tf {
				return endpoint.Topic
			}
		}
	}
	return tf + "_static"
}

// topicsOf returns the topics on which the sources publish a type, or else the fallback.
func (g *graph) topicsOf(typ *msgs.Type, fallback string) (topics []string) {
	for _, source := range g.sources() {
		for _, endpoint := range source.Publishes {
			if endpoint.Type == typ.Name && !endpoint.QoS.Latched && !strings.HasSuffix(endpoint.Topic, "_static") {
				topics = append(topics, endpoint.Topic)
			}
		}
	}
	if len(topics) == 0 {
		return []string{fallback}
	}
	return slices.Compact(slices.Sorted(slices.Values(topics)))
}

func nameOf(m *ros.Member) string {
	if m.Name == "" {
		return "a program on " + m.Process
	}
	return m.Name
}

func namesOf(members []*ros.Member) string {
	var names []string
	for _, member := range members {
		names = append(names, nameOf(member))
	}
	return list(names)
}

func owners(uses []use) (members []*ros.Member) {
	for _, u := range uses {
		if !slices.Contains(members, u.by) {
			members = append(members, u.by)
		}
	}
	return members
}
