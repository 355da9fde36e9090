package ros2

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// sinceKey marks a robot's command subscription in user data. Its value is the node's start time as a
// fixed number of digits, so that two nodes in conflict agree on which is the newer.
const sinceKey = "paddocksince"

// conflictSearch is how long a node that can reach other hosts waits for discovery before it announces
// any topic.
const conflictSearch = 300 * time.Millisecond

func startStamp() string { return fmt.Sprintf("%020d", time.Now().UnixNano()) }

// checkCommandTopic fails if another bridge already uses the command topic, whatever its start time. A
// bridge that has died is never found, since a participant is announced only by itself.
func (n *Node) checkCommandTopic() error {
	reachesOthers := n.config.Range == rtps.Subnet || len(n.config.StaticPeers) > 0
	if n.config.CommandTopic == "" || !reachesOthers {
		return nil
	}
	time.Sleep(conflictSearch)
	return n.findConflict(func(*rtps.Endpoint) bool { return true })
}

// yieldOnConflict calls OnTopicConflict if an older bridge uses the command topic. It catches what
// checkCommandTopic missed, as when two robots start at once.
func (n *Node) yieldOnConflict() {
	if n.config.CommandTopic == "" {
		return
	}
	err := n.findConflict(func(other *rtps.Endpoint) bool {
		return cmp.Or(strings.Compare(userValue(other, sinceKey), n.since), strings.Compare(other.GUID.Prefix().String(), n.ID())) < 0
	})
	if err != nil {
		n.config.OnTopicConflict(err)
	}
}

func (n *Node) findConflict(counts func(*rtps.Endpoint) bool) error {
	for _, endpoint := range n.participant.Endpoints(topicName(n.config.CommandTopic)) {
		if userValue(endpoint, sinceKey) == "" || !counts(endpoint) {
			continue
		}
		for _, peer := range n.participant.Peers() {
			if peer.Prefix == endpoint.GUID.Prefix() {
				return ros.TopicConflictError{Rival: "the robot of a bridge at " + peer.Address.Addr().String()}
			}
		}
	}
	return nil
}
