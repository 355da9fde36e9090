package ros2

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"paddock/rosbridge/internal/rtps"
)

// sinceKey marks a robot's command subscription in user data. Its value is when the node
// started, in digits of a fixed width, so that two rivals agree on which came later.
const sinceKey = "paddocksince"

// rivalSearch is how long a node that reaches other hosts listens before it shows any topic.
const rivalSearch = 300 * time.Millisecond

// RivalError says that another robot takes its commands from the same topic.
type RivalError struct{ Host string }

func (e RivalError) Error() string { return "the robot of a bridge at " + e.Host }

func startStamp() string { return fmt.Sprintf("%020d", time.Now().UnixNano()) }

// searchRivals fails if the graph has a rival already, whatever that one's clock says.
// A bridge that has died is never found, since only a participant itself announces it.
func (n *Node) searchRivals() error {
	reachesOthers := n.config.Range == rtps.Subnet || len(n.config.StaticPeers) > 0
	if n.config.CommandTopic == "" || !reachesOthers {
		return nil
	}
	time.Sleep(rivalSearch)
	return n.findRival(func(*rtps.Endpoint) bool { return true })
}

// yieldToRival settles what searchRivals missed, as when two robots start at once.
func (n *Node) yieldToRival() {
	if n.config.CommandTopic == "" {
		return
	}
	err := n.findRival(func(rival *rtps.Endpoint) bool {
		return cmp.Or(strings.Compare(userValue(rival, sinceKey), n.since), strings.Compare(rival.GUID.Prefix().String(), n.ID())) < 0
	})
	if err != nil {
		n.config.OnRival(err)
	}
}

func (n *Node) findRival(counts func(*rtps.Endpoint) bool) error {
	for _, endpoint := range n.participant.Endpoints(topicName(n.config.CommandTopic)) {
		if userValue(endpoint, sinceKey) == "" || !counts(endpoint) {
			continue
		}
		for _, peer := range n.participant.Peers() {
			if peer.Prefix == endpoint.GUID.Prefix() {
				return RivalError{peer.Address.Addr().String()}
			}
		}
	}
	return nil
}
