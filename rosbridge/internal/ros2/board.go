package ros2

import (
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
)

// OpenBoard implements ros.Node.
func (n *Node) OpenBoard(name string) (ros.Board, error) {
	return rmw.OpenBoard(n, n.config.Domain, name, n.log)
}

// Listeners implements rmw.BoardNode.
func (n *Node) Listeners(topic string) []string {
	topics := map[string]bool{topicName(topic): true}
	for _, endpoint := range n.graph.ownEndpoints() {
		if endpoint.IsWriter && endpoint.Topic != graphTopic {
			topics[endpoint.Topic] = true
		}
	}
	return n.participant.ParticipantsReading(func(topic string) bool { return topics[topic] })
}

// KnowsAny implements rmw.BoardNode.
func (n *Node) KnowsAny(ids []string) bool { return n.participant.KnowsAny(ids) }
