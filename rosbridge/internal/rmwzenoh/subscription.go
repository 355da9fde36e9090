package rmwzenoh

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

// maxTypes bounds the types that peers can make one subscription announce or decode.
const maxTypes = 8

// subscription hears every type that it accepts, but has a token only for each that is in use,
// since "ros2 topic echo" refuses a topic with two.
type subscription struct {
	endpoint
	node   *Node
	closed atomic.Bool
	warn   sync.Once

	// The node's lock guards these.
	keys        []string
	unsubscribe []func()
	tokens      map[wireType]func()

	// These belong to the session's reading goroutine.
	newHandler func(wireType) handler
	handlers   map[wireType]handler
	newest     map[gid]uint64 // the sequence numbers of a latched topic, whose messages may come twice
}

type handler func(sender gid, payload []byte) error

// Subscribe implements ros.Node. Until a peer uses one of the types, the graph shows the first.
func (n *Node) Subscribe(topic string, qos ros.QoS, handle func(msgs.Message), types ...*msgs.Type) (ros.Subscription, error) {
	return n.subscribeTo(topic, qos, func(_ gid, m msgs.Message) { handle(m) }, slices.Clone(types))
}

// Trace implements ros.Tracer.
func (n *Node) Trace(topic string, qos ros.QoS, handle func(publisher string, m msgs.Message), typ *msgs.Type) error {
	_, err := n.subscribeTo(topic, qos, func(sender gid, m msgs.Message) { handle(hex.EncodeToString(sender[:]), m) }, []*msgs.Type{typ})
	return err
}

func (n *Node) subscribeTo(topic string, qos ros.QoS, handle func(gid, msgs.Message), types []*msgs.Type) (ros.Subscription, error) {
	if len(types) == 0 {
		return nil, fmt.Errorf("subscribing to %s: no type given", topic)
	}
	return n.subscribe(topic, qos, types, func(wire wireType) handler {
		i := slices.IndexFunc(types, func(typ *msgs.Type) bool { return typ.DDSName() == wire.ddsName })
		if i < 0 {
			return nil
		}
		message := types[i].New()
		return func(sender gid, payload []byte) error {
			err := msgs.Decode(payload, message, msgs.CDR)
			if err == nil {
				handle(sender, message)
			}
			return err
		}
	})
}

// SubscribeRaw implements ros.Node.
func (n *Node) SubscribeRaw(topic string, qos ros.QoS, handle func(*msgs.Type, []byte)) (ros.Subscription, error) {
	return n.subscribe(topic, qos, nil, func(wire wireType) handler {
		typ := wire.rosType()
		return func(_ gid, payload []byte) error {
			handle(typ, payload)
			return nil
		}
	})
}

func (n *Node) subscribe(topic string, qos ros.QoS, types []*msgs.Type, newHandler func(wireType) handler) (_ ros.Subscription, err error) {
	s := &subscription{node: n, newHandler: newHandler, handlers: map[wireType]handler{}, tokens: map[wireType]func(){}, newest: map[gid]uint64{}}
	s.kind, s.topic, s.qos, s.subscription = subscriptionKind, topic, qos, s
	for _, typ := range types {
		s.types = append(s.types, n.wireTypeOf(typ))
		s.keys = append(s.keys, n.key(topic, wireType{typ.DDSName(), "*"}))
	}
	if types == nil {
		s.keys = []string{n.key(topic, wireType{"*", "*"})}
	}
	if err := s.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("subscribing to %s: %w", topic, err), s.Close())
	}
	return s, nil
}

func (s *subscription) start() error {
	n := s.node
	n.mu.Lock()
	defer n.mu.Unlock()
	n.add(&s.endpoint)
	for _, key := range s.keys {
		unsubscribe, err := n.session.Subscribe(key, s.receive)
		if err != nil {
			return err
		}
		s.unsubscribe = append(s.unsubscribe, unsubscribe)
	}
	for token := range n.histories {
		s.fetch(token)
	}
	return s.syncTokens()
}

// fetch asks a latched publisher for its history, if the subscription wants that.
func (s *subscription) fetch(token string) {
	key, _, _ := strings.Cut(token, zenoh.HistoryMarker)
	if s.qos.Latched && slices.ContainsFunc(s.keys, func(ours string) bool { return zenoh.Intersect(ours, key) }) {
		s.node.session.Fetch(token, max(s.qos.Depth, 1), s.receive)
	}
}

// wanted returns the types of the topic's publishers. With no publisher, it is the type of
// another subscriber, or else the first accepted type.
func (s *subscription) wanted() (types []wireType) {
	fallback := s.types[:min(len(s.types), 1)]
	for _, peer := range s.node.topics[s.topic] {
		i := slices.IndexFunc(s.types, func(t wireType) bool { return t.ddsName == peer.ddsName })
		switch {
		case peer.kind == publisherKind && (i >= 0 || s.types == nil):
			if len(types) < maxTypes && !slices.Contains(types, peer.wireType) {
				types = append(types, peer.wireType)
			}
		case i >= 0:
			fallback = s.types[i : i+1]
		}
	}
	if len(types) == 0 {
		return fallback
	}
	return types
}

// syncTokens leaves one token for each wanted type. The caller holds the node's lock.
func (s *subscription) syncTokens() error {
	wanted := when(!s.closed.Load(), s.wanted())
	for _, typ := range wanted {
		if s.tokens[typ] != nil {
			continue
		}
		_, withdraw, err := s.node.announce(subscriptionKind, s.topic, typ, s.qos)
		if err != nil {
			return err
		}
		s.tokens[typ] = withdraw
	}
	for typ, withdraw := range s.tokens {
		if !slices.Contains(wanted, typ) {
			withdraw()
			delete(s.tokens, typ)
		}
	}
	return nil
}

func (s *subscription) receive(sample zenoh.Sample) {
	from, err := parseAttachment(sample.Attachment)
	if handle := s.handlerFor(typeOfKey(sample.Key)); err == nil && handle != nil && s.admit(from) {
		err = handle(from.sender, sample.Payload)
	}
	if err != nil {
		s.warn.Do(func() { s.node.log.Warn("dropping messages that do not decode", "topic", s.topic, "cause", err) })
	}
}

func (s *subscription) handlerFor(typ wireType) handler {
	if s.handlers[typ] == nil && validType.MatchString(typ.ddsName+"/"+typ.hash) {
		if len(s.handlers) == maxTypes {
			clear(s.handlers)
		}
		s.handlers[typ] = s.newHandler(typ)
	}
	return s.handlers[typ]
}

// admit reports whether a message is for the handler, and notes that it has been seen.
func (s *subscription) admit(from attachment) bool {
	if s.qos.Relay || s.qos.Simulator {
		s.node.mu.Lock()
		publisher := s.node.marked[from.sender]
		s.node.mu.Unlock()
		if keptApart(publisher, s.qos) || publisher.Relay && s.qos.Relay {
			return false
		}
	}
	if s.qos.Latched {
		if newest, heard := s.newest[from.sender]; heard && from.sequence <= newest {
			return false
		}
		remember(s.newest, from.sender, from.sequence)
	}
	return !s.closed.Load()
}

func (s *subscription) Close() error {
	s.closed.Store(true)
	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	s.node.remove(&s.endpoint)
	err := s.syncTokens()
	for _, unsubscribe := range s.unsubscribe {
		unsubscribe()
	}
	return err
}
