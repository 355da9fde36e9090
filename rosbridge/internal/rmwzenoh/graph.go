package rmwzenoh

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

// maxRemembered bounds each record of endpoints that may have left.
const maxRemembered = 4096

// graph is what other sessions have declared.
type graph struct {
	nodes  map[gid]*entity
	topics map[string][]*entity
	// marked has the QoS of Paddock's publishers. It outlasts them, since the end of a token can overtake the last messages.
	marked map[gid]ros.QoS
	// histories are the tokens of latched publishers' caches, and subscribers the keys of Zenoh's own subscribers, each with a count.
	histories, subscribers map[string]int
}

func newGraph() graph {
	return graph{map[gid]*entity{}, map[string][]*entity{}, map[gid]ros.QoS{}, map[string]int{}, map[string]int{}}
}

// endpoint is one of our publishers or subscriptions. The node's lock guards all but matches.
type endpoint struct {
	kind, topic string
	qos         ros.QoS
	types       []wireType // nil for a subscription to any
	// key is a publisher's, and listeners counts the keys of Zenoh subscribers that hear it.
	key       string
	listeners int
	// subscription is nil for a publisher.
	subscription *subscription

	// seen keeps peers that return with a restarted router from counting as new.
	seen    map[gid]bool
	matches atomic.Pointer[ros.Matches]
}

// Matches implements ros.Publisher and ros.Subscription.
func (e *endpoint) Matches() ros.Matches { return *e.matches.Load() }

// mismatch says why no messages pass between the endpoint and a peer of the other kind, or returns "".
// On Zenoh no QoS prevents that, and a subscription of ours takes any hash, as on DDS.
func (e *endpoint) mismatch(peer *entity) string {
	if e.types == nil || slices.ContainsFunc(e.types, func(t wireType) bool {
		return t.ddsName == peer.ddsName && (e.kind == subscriptionKind || t.hash == peer.hash)
	}) {
		return ""
	}
	ours, theirs := rmw.TypeName(e.types[0].ddsName), rmw.TypeName(peer.ddsName)
	switch {
	case e.kind == subscriptionKind:
		return fmt.Sprintf("we need %s, and it offers %s", ours, theirs)
	case ours != theirs:
		return fmt.Sprintf("it wants %s, and we offer %s", theirs, ours)
	case peer.hash == noHash || e.types[0].hash == noHash:
		return "only one of us has type hashes, which Humble lacks: give the bridge the stack's ROS_DISTRO"
	}
	return fmt.Sprintf("its %s has the hash %s, and ours %s", ours, peer.hash, e.types[0].hash)
}

// keptApart says that a subscription hears only the stack, and the publisher is Paddock's.
func keptApart(publisher, subscription ros.QoS) bool {
	return subscription.Simulator && (publisher.Simulator || publisher.Relay)
}

func (e *endpoint) recount(peers []*entity) {
	matches := ros.Matches{Total: e.Matches().Total}
	for _, peer := range peers {
		publisher, subscription := e.qos, peer.qos
		if e.kind == subscriptionKind {
			publisher, subscription = subscription, publisher
		}
		if peer.kind == e.kind || keptApart(publisher, subscription) || e.mismatch(peer) != "" {
			continue
		}
		matches.Current++
		// A subscriber is declared before its token, so the first may have been counted as a listener.
		if !e.seen[peer.gid] && (len(e.seen) > 0 || matches.Total == 0) {
			matches.Total++
		}
		remember(e.seen, peer.gid, true)
	}
	if e.listeners > 0 { // perhaps programs that know nothing of ROS's graph
		matches = ros.Matches{Current: max(matches.Current, 1), Total: max(matches.Total, 1)}
	}
	e.matches.Store(&matches)
}

// isHeardBy reports whether a Zenoh subscriber counts as a publisher's listener. Other bridges' do not, since they all have tokens.
func (e *endpoint) isHeardBy(key string) bool {
	isBridges := key == e.key[:strings.LastIndexByte(e.key, '/')+1]+"*"
	return e.kind == publisherKind && !isBridges && zenoh.Intersect(e.key, key)
}

// remember adds to a record, and makes room by forgetting any other entry.
func remember[T any](record map[gid]T, id gid, value T) {
	for other := range record {
		if len(record) < maxRemembered {
			break
		}
		delete(record, other)
	}
	record[id] = value
}

// add starts matching an endpoint. The caller holds the lock, as for remove.
func (n *Node) add(e *endpoint) {
	e.seen = map[gid]bool{}
	e.matches.Store(new(ros.Matches))
	for key := range n.subscribers {
		e.listeners += when(e.isHeardBy(key), 1)
	}
	e.recount(n.topics[e.topic])
	n.endpoints[e.topic] = append(n.endpoints[e.topic], e)
}

func (n *Node) remove(e *endpoint) {
	removeFrom(n.endpoints, e.topic, func(other *endpoint) bool { return other == e })
	e.matches.Store(&ros.Matches{Total: e.Matches().Total})
}

func removeFrom[T any](lists map[string][]T, key string, unwanted func(T) bool) {
	if lists[key] = slices.DeleteFunc(lists[key], unwanted); len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// tally counts a key in or out, and reports whether it is the first or was the last.
func tally(counts map[string]int, key string, change int) bool {
	if counts[key] += change; counts[key] == 0 {
		delete(counts, key)
		return true
	}
	return counts[key] == change
}

// update takes in a change to the graph.
func (n *Node) update(d zenoh.Declaration, gone bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change := 1
	if gone {
		change = -1
	}
	switch {
	case d.Kind == zenoh.Subscriber:
		if tally(n.subscribers, d.Key, change) {
			n.eachEndpoint(func(e *endpoint) {
				if e.isHeardBy(d.Key) {
					e.listeners += change
					e.recount(n.topics[e.topic])
				}
			})
		}
	case strings.Contains(d.Key, zenoh.HistoryMarker):
		if tally(n.histories, d.Key, change) && !gone {
			n.eachEndpoint(func(e *endpoint) {
				if e.subscription != nil {
					e.subscription.fetch(d.Key)
				}
			})
		}
	default:
		if peer := parseToken(d.Key); peer != nil {
			n.updatePeer(peer, gone)
		}
	}
}

func (n *Node) eachEndpoint(visit func(*endpoint)) {
	for _, endpoints := range n.endpoints {
		for _, e := range endpoints {
			visit(e)
		}
	}
}

func (n *Node) updatePeer(peer *entity, gone bool) {
	switch {
	case peer.session == n.self.session:
	case peer.kind == nodeKind && gone:
		delete(n.nodes, peer.gid)
	case peer.kind == nodeKind:
		n.nodes[peer.gid] = peer
	case gone:
		removeFrom(n.topics, peer.topic, func(other *entity) bool { return other.gid == peer.gid })
	default:
		n.topics[peer.topic] = append(n.topics[peer.topic], peer)
		if peer.kind == publisherKind && (peer.qos.Relay || peer.qos.Simulator) {
			remember(n.marked, peer.gid, peer.qos)
		}
		n.yieldTo(peer)
	}
	for _, e := range n.endpoints[peer.topic] {
		e.recount(n.topics[peer.topic])
		if e.subscription == nil {
			continue
		}
		if err := e.subscription.syncTokens(); err != nil {
			n.log.Warn("cannot subscribe", "topic", e.topic, "cause", err)
		}
	}
}

// sessions returns the sessions that have an endpoint of that kind on any of the topics. The caller holds the lock.
func (n *Node) sessions(kind string, topics ...string) (ids []string) {
	for _, topic := range topics {
		for _, peer := range n.topics[topic] {
			if peer.kind == kind {
				ids = append(ids, peer.session)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// OtherPublishers implements ros.Node.
func (n *Node) OtherPublishers(topic string) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.sessions(publisherKind, topic)
}

// Listeners implements rmw.BoardNode.
func (n *Node) Listeners(topic string) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	topics := []string{topic}
	n.eachEndpoint(func(e *endpoint) {
		if e.kind == publisherKind {
			topics = append(topics, e.topic)
		}
	})
	return n.sessions(subscriptionKind, topics...)
}

// KnowsAny implements rmw.BoardNode.
func (n *Node) KnowsAny(ids []string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, node := range n.nodes {
		if slices.Contains(ids, node.session) {
			return true
		}
	}
	return false
}

// Mismatches implements ros.Node.
func (n *Node) Mismatches() (mismatches []ros.Mismatch) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, topic := range slices.Sorted(maps.Keys(n.endpoints)) {
		for _, peer := range n.topics[topic] {
			reason := ""
			for _, own := range n.endpoints[topic] {
				if own.kind == peer.kind {
					continue
				}
				if reason = own.mismatch(peer); reason == "" {
					break
				}
			}
			if reason != "" {
				mismatches = append(mismatches, ros.Mismatch{Topic: topic, Peer: peer.nodeName, Reason: reason})
			}
		}
	}
	return mismatches
}
