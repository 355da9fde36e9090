package ros1

import (
	"errors"
	"slices"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// WithROS1Conventions returns a node that also puts goal_pose where ROS 1 programs look for it, on
// move_base_simple/goal.
func WithROS1Conventions(node *Node, names ros.Names) ros.Node { return conventionalNode{node, names} }

type conventionalNode struct {
	*Node
	names ros.Names
}

func (c conventionalNode) Advertise(topic string, typ *msgs.Type, qos ros.QoS) (ros.Publisher, error) {
	first, err := c.Node.Advertise(topic, typ, qos)
	if err != nil {
		return nil, err
	}
	if simpleGoal := c.names.Resolve("move_base_simple/goal"); topic == c.names.Resolve("goal_pose") && topic != simpleGoal {
		second, err := c.advertise(simpleGoal, typ, qos)
		if err != nil {
			return nil, errors.Join(err, first.Close())
		}
		return goalPublisher{aliasedPublisher{first, second}, second, c.names.Resolve("move_base/goal"), c.names.Resolve("move_base/status")}, nil
	}
	return first, nil
}

// goalPublisher reports no subscribers while a move_base is starting, which makes the bridge hold its goal.
// move_base subscribes to simple goals at once, but drops them until its action server runs.
type goalPublisher struct {
	aliasedPublisher
	simple                   *publisher
	actionGoal, actionStatus string
}

func (g goalPublisher) Matches() ros.Matches {
	matches := g.aliasedPublisher.Matches()
	members, asked := g.simple.node.registrar.graph.latest()
	for _, subscriber := range g.simple.connections() {
		// It advertises the action's goal before it subscribes, so any later graph shows that it is a move_base.
		unknown := asked.Before(subscriber.opened) && time.Since(subscriber.opened) < peerTimeout
		isMoveBase := slices.Contains(members[key{asPublisher, g.actionGoal}], subscriber.peer)
		if unknown || isMoveBase && len(members[key{asPublisher, g.actionStatus}]) == 0 {
			matches.Current = 0
		}
	}
	return matches
}

// aliasedPublisher is one topic under two names.
type aliasedPublisher [2]ros.Publisher

func (t aliasedPublisher) Publish(m msgs.Message) {
	t[0].Publish(m)
	t[1].Publish(m)
}

func (t aliasedPublisher) PublishRaw(data []byte) {
	t[0].PublishRaw(data)
	t[1].PublishRaw(data)
}

func (t aliasedPublisher) Matches() ros.Matches {
	a, b := t[0].Matches(), t[1].Matches()
	return ros.Matches{Current: a.Current + b.Current, Total: a.Total + b.Total}
}

func (t aliasedPublisher) Close() error { return errors.Join(t[0].Close(), t[1].Close()) }
