package bridge

import (
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/ros"
)

const (
	// Broadcasts go out at a byte each byteTime, 1 MB/s, and each counts as messageCost bytes
	// more than its size. That is less than the core reads, so commands never queue behind it.
	byteTime    = time.Microsecond
	messageCost = 512
	// maxWaitingBytes bounds the outbox, and likewise what one new publisher holds.
	maxWaitingBytes = 1 << 20
	// maxHeardTypes bounds the publishers that other robots can make us open.
	maxHeardTypes = 2 * simproto.MaxSharedTopics
	// matchPolls is how many polls a new publisher gives its subscribers to find it.
	matchPolls = 8
	// discoveryPolls is for how many polls all messages are held at the start, while twins are discovered.
	discoveryPolls = 2
	// heardDepth has room for one message of each robot of a large fleet.
	heardDepth = 256
)

var (
	validType = regexp.MustCompile(`^\w+(/\w+){1,2}$`)
	validHash = regexp.MustCompile(`^(RIHS01_[0-9a-f]{64})?$`)
)

// Sharing says which topics the robot shares with the others, through the core.
type Sharing struct {
	// Topics are ROS names. They pair up between robots as written, less a leading slash.
	Topics []string
	// Range is how far the robot's messages carry, in metres. 0 means everywhere.
	Range float64
	// Encoding names the node's own format. Messages in any other are dropped.
	Encoding string
}

// topicSharer broadcasts what the stack publishes on the shared topics, and publishes what other
// robots broadcast. It ignores what any bridge has relayed, so no message loops.
type topicSharer struct {
	sharing Sharing
	node    ros.Node
	local   map[string]string // ROS's full name of each topic
	relays  map[relayKey]*relay
	twins   *twins
	warned  sync.Map
	// discoveryLeft counts down from discoveryPolls.
	discoveryLeft atomic.Int32

	conn atomic.Pointer[client.Conn]
	wake chan struct{}
	done chan struct{}

	mu     sync.Mutex
	outbox broadcastQueue
}

type relayKey struct{ topic, typeName string }

// relay publishes one topic as one type. Only a message tells the type, so the first ones
// wait while subscribers match.
type relay struct {
	publisher ros.Publisher
	held      broadcastQueue
	pollsLeft int
}

// broadcastQueue makes room by dropping its oldest messages.
type broadcastQueue struct {
	messages []*simproto.Broadcast
	bytes    int
}

func cost(message *simproto.Broadcast) int { return proto.Size(message) + messageCost }

func (w *broadcastQueue) push(message *simproto.Broadcast) (dropped bool) {
	w.messages, w.bytes = append(w.messages, message), w.bytes+cost(message)
	for ; w.bytes > maxWaitingBytes; dropped = true {
		w.pop()
	}
	return dropped
}

func (w *broadcastQueue) pop() (message *simproto.Broadcast) {
	if len(w.messages) > 0 {
		message, w.messages[0], w.messages = w.messages[0], nil, w.messages[1:]
		w.bytes -= cost(message)
	}
	return message
}

func startTopicSharer(node ros.Node, names ros.Names, sharing Sharing) (*topicSharer, error) {
	s := &topicSharer{
		sharing: sharing, node: node, local: map[string]string{}, relays: map[relayKey]*relay{},
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	for i, topic := range sharing.Channels() {
		if s.local[topic] != "" {
			continue
		}
		s.local[topic] = names.Resolve(sharing.Topics[i])
		_, err := node.SubscribeRaw(s.local[topic], ros.QoS{Depth: heardDepth, BestEffort: true, Relay: true}, func(typ *msgs.Type, data []byte) { s.enqueue(topic, typ, data) })
		if err != nil {
			return nil, err
		}
	}
	s.twins = newTwins(s.local)
	if len(s.local) == 0 {
		return s, nil
	}
	if err := s.twins.announce(node, s.wakeSender); err != nil {
		return nil, err
	}
	s.discoveryLeft.Store(discoveryPolls)
	go s.send()
	return s, nil
}

// Channels returns the names that the core knows the topics by.
func (s Sharing) Channels() (channels []string) {
	for _, topic := range s.Topics {
		channels = append(channels, strings.TrimPrefix(topic, "/"))
	}
	return channels
}

// setConn says where broadcasts go. With nil they are dropped.
func (s *topicSharer) setConn(conn *client.Conn) {
	s.conn.Store(conn)
	s.twins.redeclare()
	s.wakeSender()
}

func (s *topicSharer) stop() { close(s.done) }

func (s *topicSharer) enqueue(topic string, typ *msgs.Type, data []byte) {
	message := &simproto.Broadcast{
		Topic: topic, Data: data, Range: s.sharing.Range, Encoding: s.sharing.Encoding,
		Type: typ.Name, TypeHash: typ.Hash, TypeMd5: typ.MD5, TypeDefinition: typ.Definition,
	}
	if proto.Size(message) > simproto.MaxBroadcastBytes {
		s.warnOnce("not sharing messages of over 512 KiB", topic)
		return
	}
	message.Data = slices.Clone(data)
	s.mu.Lock()
	dropped := s.outbox.push(message)
	s.mu.Unlock()
	if dropped {
		s.warnOnce("dropping the oldest shared messages, since they come at over 1 MB a second", topic)
	}
	s.wakeSender()
}

func (s *topicSharer) wakeSender() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// next returns declarations of twins before any message, so that the core can drop duplicates.
func (s *topicSharer) next() *simproto.Broadcast {
	if declaration := s.twins.nextDeclaration(s.sharing.Range); declaration != nil || s.discoveryLeft.Load() > 0 {
		return declaration
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outbox.pop()
}

func (s *topicSharer) send() {
	for {
		message := s.next()
		wake, sent := s.wake, (<-chan time.Time)(nil)
		if message != nil {
			wake, sent = nil, time.After(time.Duration(cost(message))*byteTime)
			if conn := s.conn.Load(); conn != nil {
				_ = conn.Broadcast(message) // the reader notices a broken connection
			}
		}
		select {
		case <-wake:
		case <-sent:
		case <-s.done:
			return
		}
	}
}

// receive publishes another robot's message. Like poll, it runs on the bridge's goroutine.
func (s *topicSharer) receive(message *simproto.Broadcast) {
	switch relay := s.relayFor(message); {
	case relay == nil:
	case relay.pollsLeft > 0:
		relay.held.push(message)
	default:
		relay.publisher.PublishRaw(message.Data)
	}
}

func (s *topicSharer) relayFor(message *simproto.Broadcast) *relay {
	key := relayKey{message.GetTopic(), message.GetType()}
	switch {
	case s.local[key.topic] == "" || cost(message) > maxWaitingBytes:
		return nil
	case message.Encoding != s.sharing.Encoding:
		s.warnOnce("dropping shared messages that are not in this ROS version's encoding", key.topic)
		return nil
	case s.relays[key] != nil:
		return s.relays[key]
	case !validType.MatchString(key.typeName) || !validHash.MatchString(message.TypeHash) || len(s.relays) >= maxHeardTypes:
		s.warnOnce("dropping shared messages of a malformed type, or of too many types", key.topic)
		return nil
	}
	typ := &msgs.Type{Name: key.typeName, Hash: message.TypeHash, MD5: message.TypeMd5, Definition: message.TypeDefinition}
	publisher, err := s.node.Advertise(s.local[key.topic], typ, ros.QoS{Depth: heardDepth, Relay: true})
	if err != nil {
		s.warnOnce("cannot publish a shared topic", key.topic, "cause", err)
		return nil
	}
	s.relays[key] = &relay{publisher: publisher, pollsLeft: matchPolls}
	return s.relays[key]
}

// finishDiscovery drops what came before the core knew of an older twin, which has published it.
func (s *topicSharer) finishDiscovery() {
	for key, relay := range s.relays {
		if s.twins.hasOlder(key.topic) {
			relay.held = broadcastQueue{}
		}
	}
	s.wakeSender()
}

func (s *topicSharer) poll() {
	if s.discoveryLeft.Load() > 0 {
		left := s.discoveryLeft.Add(-1)
		if left > 0 {
			return
		}
		s.finishDiscovery()
	}
	for _, relay := range s.relays {
		if relay.pollsLeft == 0 {
			continue
		}
		relay.pollsLeft--
		if relay.pollsLeft > 0 && relay.publisher.Matches().Current == 0 {
			continue
		}
		relay.pollsLeft = 0
		for message := relay.held.pop(); message != nil; message = relay.held.pop() {
			relay.publisher.PublishRaw(message.Data)
		}
	}
}

func (s *topicSharer) warnOnce(text, topic string, args ...any) {
	_, warned := s.warned.LoadOrStore([2]string{text, topic}, true)
	if !warned {
		slog.Warn(text, append([]any{"topic", topic}, args...)...)
	}
}
