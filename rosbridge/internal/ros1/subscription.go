package ros1

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// maxPublishers is how many publishers of one topic the node listens to.
const maxPublishers = 64

type subscription struct {
	node        *Node
	topic       string
	qos         ros.QoS
	accepted    []*msgs.Type // nil means any
	newHandler  func(typ *msgs.Type, publisher string) func(data []byte)
	ctx         context.Context // ends with Close
	cancel      context.CancelFunc
	handling    sync.Mutex // lets one handler run at a time
	warnOfLimit sync.Once

	mu    sync.Mutex
	conns map[string]*publisherConn // by the publisher's URI
	total int
}

// noSubscription stands in for a subscription to types that ROS 1 lacks. It is not registered and
// receives nothing.
type noSubscription struct{}

func (noSubscription) Matches() ros.Matches { return ros.Matches{} }
func (noSubscription) Close() error         { return nil }

// Subscribe implements ros.Node. The graph shows the first of the types.
func (n *Node) Subscribe(topic string, qos ros.QoS, handle func(msgs.Message), types ...*msgs.Type) (ros.Subscription, error) {
	if len(types) == 0 {
		return nil, fmt.Errorf("subscribing to %s: no type given", topic)
	}
	types = slices.DeleteFunc(slices.Clone(types), func(typ *msgs.Type) bool { return typ.MD5 == "" })
	if len(types) == 0 {
		return noSubscription{}, nil
	}
	var warn sync.Once
	return n.subscribe(topic, qos, types, func(typ *msgs.Type, _ string) func([]byte) {
		message := typ.New()
		return func(data []byte) {
			if err := msgs.Decode(data, message, msgs.ROS1); err != nil {
				warn.Do(func() { slog.Warn("dropping messages that do not decode", "topic", topic, "cause", err) })
				return
			}
			handle(message)
		}
	})
}

// SubscribeRaw implements ros.Node.
func (n *Node) SubscribeRaw(topic string, qos ros.QoS, handle func(*msgs.Type, []byte)) (ros.Subscription, error) {
	return n.subscribe(topic, qos, nil, func(typ *msgs.Type, _ string) func([]byte) {
		return func(data []byte) { handle(typ, data) }
	})
}

func (n *Node) subscribe(topic string, qos ros.QoS, accepted []*msgs.Type, newHandler func(*msgs.Type, string) func([]byte)) (ros.Subscription, error) {
	s := &subscription{node: n, topic: topic, qos: qos, accepted: accepted, newHandler: newHandler, conns: map[string]*publisherConn{}}
	s.ctx, s.cancel = context.WithCancel(n.ctx)
	// A newer publisherUpdate may have arrived before the master's answer, so the answer only adds
	// publishers and removes none.
	onRegistered := func(uris any) { s.update(texts(uris), false) }
	if err := addEndpoint(n, n.subscriptions, s, &registration{key{asSubscriber, topic}, s.typeName(), onRegistered}); err != nil {
		s.cancel()
		return nil, err
	}
	return s, nil
}

func (s *subscription) typeName() string {
	if s.accepted == nil {
		return wildcard
	}
	return s.accepted[0].ROS1Name()
}

// request returns the connection header for a publisher. A header can name only one type, so for
// several it has a wildcard, and typeOf checks the reply.
func (s *subscription) request() header {
	h := header{"callerid": s.node.config.Name, "topic": s.topic, "tcp_nodelay": "1", "type": wildcard, "md5sum": wildcard}
	if len(s.accepted) == 1 {
		h["type"], h["md5sum"], h["message_definition"] = s.typeName(), s.accepted[0].MD5, s.accepted[0].Definition
	}
	return h
}

// typeOf returns the type in a publisher's header, or an error if the subscription cannot accept it.
func (s *subscription) typeOf(reply header) (*msgs.Type, error) {
	if reason, refused := reply["error"]; refused {
		return nil, fmt.Errorf("it refuses us: %.300q", reason)
	}
	name, sum := reply["type"], reply["md5sum"]
	if s.accepted == nil && strings.Count(name, "/") == 1 && sum != "" {
		return &msgs.Type{Name: strings.Replace(name, "/", "/msg/", 1), MD5: sum, Definition: reply["message_definition"]}, nil
	}
	for _, typ := range s.accepted {
		if typ.MD5 == sum {
			return typ, nil
		}
	}
	return nil, fmt.Errorf("it offers %.200q with MD5 sum %.32q, and we want %s", name, sum, s.typeName())
}

// update connects to the listed publishers. If the list is complete, other publishers are no longer
// dialled. Their open connections stay, because a restarted master does not list nodes that are still
// running.
func (s *subscription) update(uris []string, complete bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for uri, pc := range s.conns {
		pc.listed = slices.Contains(uris, uri) || pc.listed && !complete
		if !pc.listed && !pc.open {
			pc.cancel()
			delete(s.conns, uri)
		}
	}
	// The newest come last, and the oldest are the likeliest to have crashed.
	for _, uri := range slices.Backward(uris) {
		if uri == s.node.uri || s.conns[uri] != nil || s.ctx.Err() != nil {
			continue
		}
		if len(s.conns) == maxPublishers {
			s.evictUnreachable()
		}
		if len(s.conns) == maxPublishers {
			s.warnOfLimit.Do(func() { slog.Warn("ignoring publishers over the limit", "topic", s.topic, "limit", maxPublishers) })
			return
		}
		s.conns[uri] = startPublisherConn(s, uri)
	}
}

// evictUnreachable drops one publisher that cannot be reached, if there is one. The master never
// removes a publisher that was killed, so such entries pile up.
func (s *subscription) evictUnreachable() {
	for uri, pc := range s.conns {
		if pc.failed && !pc.open {
			pc.cancel()
			delete(s.conns, uri)
			return
		}
	}
}

func (s *subscription) connections() (all []connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pc := range s.conns {
		if pc.open {
			all = append(all, pc.stats)
		}
	}
	return all
}

func (s *subscription) Matches() ros.Matches {
	s.mu.Lock()
	defer s.mu.Unlock()
	matches := ros.Matches{Total: s.total}
	for _, pc := range s.conns {
		if pc.open {
			matches.Current++
		}
	}
	return matches
}

func (s *subscription) Close() error {
	s.cancel()
	removeEndpoint(s.node, s.node.subscriptions, s, key{asSubscriber, s.topic})
	return nil
}
