package ros1

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"paddock/rosbridge/internal/ros"
)

const (
	// refusalLifetime is how long a refused subscriber is reported as a mismatch. Without a limit, one
	// that has crashed would be reported for ever, since the master never removes it.
	refusalLifetime = time.Minute
	maxRefusals     = 64
)

// Mismatches implements ros.Node.
func (n *Node) Mismatches() []ros.Mismatch {
	mismatches := n.refusals()
	_, subscriptions := n.endpoints()
	for _, s := range subscriptions {
		mismatches = append(mismatches, s.mismatches()...)
	}
	slices.SortFunc(mismatches, func(a, b ros.Mismatch) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Peer, b.Peer))
	})
	return mismatches
}

func (n *Node) noteRefusal(m ros.Mismatch) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, known := n.mismatches[m]; known || len(n.mismatches) < maxRefusals {
		n.mismatches[m] = time.Now()
	}
}

// refusals returns the subscribers that were refused lately, and have not left since.
func (n *Node) refusals() []ros.Mismatch {
	members, asked := n.registrar.graph.latest()
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.mismatches, func(m ros.Mismatch, refused time.Time) bool {
		left := asked.After(refused) && !slices.Contains(members[key{asSubscriber, m.Topic}], m.Peer)
		return left || time.Since(refused) > refusalLifetime
	})
	return slices.Collect(maps.Keys(n.mismatches))
}

func (s *subscription) mismatches() (all []ros.Mismatch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for uri, pc := range s.conns {
		if pc.mismatch != nil {
			all = append(all, ros.Mismatch{Topic: s.topic, Peer: uri, Reason: pc.mismatch.Error()})
		}
	}
	return all
}
