// Package rmwzenoh is a ROS 2 node on Zenoh. It follows the conventions of rmw_zenoh: keys, attachments,
// and a graph of liveliness tokens. It is a client of the router, which relays between it and other nodes.
package rmwzenoh

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

const (
	// routerWait is how long a new node waits to learn the graph from a router that is slow to answer.
	routerWait = time.Second
	// departureWait lets the router notice that a bridge which was killed a moment ago has gone.
	departureWait = 300 * time.Millisecond
)

// Node implements ros.Node and ros.Tracer.
type Node struct {
	config  Config
	log     *slog.Logger
	session *zenoh.Session
	self    entity

	done    chan struct{}
	workers sync.WaitGroup
	stop    func()

	mu     sync.Mutex
	serial uint64
	graph
	endpoints map[string][]*endpoint // ours, by topic
	// yields is set once the node has started, and gives way to an older bridge on its command topic.
	yields bool
}

var _ ros.Node = (*Node)(nil)

// NewNode joins the graph, now or whenever a router answers. Close leaves it.
func NewNode(config Config) (*Node, error) {
	n := &Node{config: config, log: cmp.Or(config.Logger, slog.Default()), done: make(chan struct{}), graph: newGraph(), endpoints: map[string][]*endpoint{}}
	n.mu.Lock() // the session's handler needs the session
	n.session = zenoh.Open(zenoh.Config{Routers: config.Routers, OnChange: n.update, Logger: n.log, Interests: []zenoh.Declaration{
		{Kind: zenoh.Token, Key: fmt.Sprint(graphPrefix, "/", config.Domain, "/**")},
		{Kind: zenoh.Token, Key: fmt.Sprint(config.Domain, "/**", zenoh.HistoryMarker, "**")},
		{Kind: zenoh.Subscriber, Key: fmt.Sprint(config.Domain, "/**")},
	}})
	n.self = entity{kind: nodeKind, session: n.session.ID(), nodeID: max(uint64(time.Now().UnixNano()), leastStartTime), nodeName: config.Name}
	n.mu.Unlock()
	n.stop = sync.OnceFunc(func() {
		n.mu.Lock()
		close(n.done)
		n.mu.Unlock()
		n.workers.Wait()
		n.session.Close()
	})
	select {
	case <-n.session.Tried():
	case <-time.After(routerWait):
	}
	err := n.checkCommandTopic()
	if err != nil {
		time.Sleep(departureWait)
		err = n.checkCommandTopic()
	}
	if err == nil {
		_, err = n.session.DeclareToken(n.self.token(config.Domain, 0))
	}
	if err != nil {
		n.stop()
		return nil, err
	}
	return n, nil
}

// checkCommandTopic fails if another bridge already uses the command topic, whatever its start time.
func (n *Node) checkCommandTopic() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, other := range n.topics[n.config.CommandTopic] {
		if other.commands {
			return conflictWith(other)
		}
	}
	n.yields = true
	return nil
}

// yieldTo catches what checkCommandTopic missed, as when two robots wait for one router.
func (n *Node) yieldTo(other *entity) {
	if n.yields && other.commands && other.topic == n.config.CommandTopic &&
		cmp.Or(cmp.Compare(other.nodeID, n.self.nodeID), cmp.Compare(other.session, n.self.session)) < 0 {
		n.config.OnTopicConflict(conflictWith(other))
	}
}

func conflictWith(other *entity) error {
	return ros.TopicConflictError{Rival: fmt.Sprintf("the robot of the node %.200q", other.nodeName)}
}

// ID implements ros.Node. It is the session's.
func (n *Node) ID() string { return n.self.session }

// Status returns nil while the node has a router, and otherwise the reason.
func (n *Node) Status() error { return n.session.Status() }

// Tried is closed once the node has had a router, or has found that none answers.
func (n *Node) Tried() <-chan struct{} { return n.session.Tried() }

// Bundle implements ros.Node.
func (n *Node) Bundle(publish func()) { n.session.Bundle(publish) }

// OpenBoard implements ros.Node.
func (n *Node) OpenBoard(name string) (ros.Board, error) {
	return rmw.OpenBoard(n, n.config.Domain, name, n.log)
}

// Close implements ros.Node. It waits for running handlers, so they must not call it.
func (n *Node) Close() error {
	n.stop()
	return nil
}

// key returns the key of a topic or service, whose type may have wildcards.
func (n *Node) key(name string, typ wireType) string {
	return fmt.Sprint(n.config.Domain, name, "/", typ.ddsName, "/", typ.hash)
}

func (n *Node) wireTypeOf(typ *msgs.Type) wireType {
	return wireType{typ.DDSName(), cmp.Or(when(!n.config.Humble, typ.Hash), noHash)}
}

// announce puts an endpoint in the graph. The caller holds the lock.
func (n *Node) announce(kind, topic string, typ wireType, qos ros.QoS) (id gid, withdraw func(), err error) {
	e := n.self
	e.kind, e.topic, e.wireType, e.qos = kind, topic, typ, qos
	e.commands = kind == subscriptionKind && topic == n.config.CommandTopic
	n.serial++
	token := e.token(n.config.Domain, n.serial)
	withdraw, err = n.session.DeclareToken(token)
	return gidOf(token), withdraw, err
}
