package ros2

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// maxRawTypes bounds the readers that peers can make one raw subscription open.
const maxRawTypes = 8

// subscription has one DDS reader for each type in use on its topic. Announcing every
// type that it accepts would work too, but "ros2 topic echo" refuses a topic with two.
type subscription struct {
	node       *Node
	topic      string
	qos        ros.QoS
	accepted   []*msgs.Type // nil means any
	newHandler func(*msgs.Type) func(payload []byte)
	closed     atomic.Bool

	mu      sync.Mutex
	readers map[string]*rtps.Reader // by DDS type
	retired int                     // the total matches of readers that have been closed
}

// Subscribe implements ros.Node. Until a peer uses one of the types, the graph shows the first.
func (n *Node) Subscribe(topic string, qos ros.QoS, handle func(msgs.Message), types ...*msgs.Type) (ros.Subscription, error) {
	if len(types) == 0 {
		return nil, fmt.Errorf("subscribing to %s: no type given", topic)
	}
	return n.subscribe(topic, qos, slices.Clone(types), func(typ *msgs.Type) func([]byte) {
		message := typ.New()
		var warn sync.Once
		return func(payload []byte) {
			if err := msgs.Decode(payload, message, msgs.CDR); err != nil {
				warn.Do(func() { n.log.Warn("dropping messages that do not decode", "topic", topic, "cause", err) })
				return
			}
			handle(message)
		}
	})
}

// SubscribeRaw implements ros.Node.
func (n *Node) SubscribeRaw(topic string, qos ros.QoS, handle func(*msgs.Type, []byte)) (ros.Subscription, error) {
	return n.subscribe(topic, qos, nil, func(typ *msgs.Type) func([]byte) {
		return func(payload []byte) { handle(typ, payload) }
	})
}

func (n *Node) subscribe(topic string, qos ros.QoS, accepted []*msgs.Type, newHandler func(*msgs.Type) func([]byte)) (ros.Subscription, error) {
	s := &subscription{
		node: n, topic: topicName(topic), qos: qos, accepted: accepted, newHandler: newHandler,
		readers: map[string]*rtps.Reader{},
	}
	if len(accepted) != 1 {
		n.mu.Lock()
		n.subscriptions[s] = true
		n.mu.Unlock()
	}
	if err := s.syncReaders(); err != nil {
		return nil, errors.Join(fmt.Errorf("subscribing to %s: %w", topic, err), s.Close())
	}
	return s, nil
}

// wanted returns the types to open readers for, by DDS name. They are the types of the topic's
// publishers. With no publisher, it is the type of another subscriber, or else the first accepted
// type.
func (s *subscription) wanted() map[string]*msgs.Type {
	types := map[string]*msgs.Type{}
	var fallback *msgs.Type
	if s.accepted != nil {
		fallback = s.accepted[0]
	}
	for _, endpoint := range s.node.participant.Endpoints(s.topic) {
		i := slices.IndexFunc(s.accepted, func(typ *msgs.Type) bool { return typ.DDSName() == endpoint.Type })
		switch {
		case i >= 0 && endpoint.IsWriter:
			types[endpoint.Type] = s.accepted[i]
		case i >= 0:
			fallback = s.accepted[i]
		case s.accepted == nil && endpoint.IsWriter && len(types) < maxRawTypes:
			if typ := announcedType(endpoint); typ.DDSName() == endpoint.Type {
				types[endpoint.Type] = typ
			}
		}
	}
	if len(types) == 0 && fallback != nil {
		types[fallback.DDSName()] = fallback
	}
	return types
}

// syncReaders opens and closes readers so that there is one for each wanted type.
func (s *subscription) syncReaders() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var wanted map[string]*msgs.Type
	if !s.closed.Load() {
		wanted = s.wanted()
	}
	for name, reader := range s.readers {
		if wanted[name] == nil {
			s.node.closeReader(reader)
			_, total := reader.Matched()
			s.retired += total
			delete(s.readers, name)
		}
	}
	for name, typ := range wanted {
		if s.readers[name] == nil {
			err = errors.Join(err, s.open(typ))
		}
	}
	return err
}

func (s *subscription) open(typ *msgs.Type) error {
	handle := s.newHandler(typ)
	endpoint := describe(s.topic, typ, s.qos)
	if s.topic == topicName(s.node.config.CommandTopic) {
		endpoint.UserData += sinceKey + "=" + s.node.since + ";"
	}
	reader, err := s.node.openReader(endpoint, func(sample rtps.Sample) {
		if !s.closed.Load() && !s.ignores(sample.Writer) {
			handle(sample.Payload)
		}
	})
	if err == nil {
		s.readers[typ.DDSName()] = reader
	}
	return err
}

func (s *subscription) ignores(writer *rtps.Endpoint) bool { return s.qos.Relay && isRelay(writer) }

func (s *subscription) Matches() ros.Matches {
	s.mu.Lock()
	defer s.mu.Unlock()
	matches := ros.Matches{Total: s.retired}
	for _, reader := range s.readers {
		current, total := reader.Matched()
		matches.Current += current
		matches.Total += total
	}
	return matches
}

func (s *subscription) Close() error {
	s.closed.Store(true)
	s.node.mu.Lock()
	delete(s.node.subscriptions, s)
	s.node.mu.Unlock()
	return s.syncReaders()
}
