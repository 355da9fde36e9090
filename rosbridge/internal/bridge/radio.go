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
	// The radio sends at most a byte each byteTime, 1 MB/s, and counts messageCost bytes more
	// for each message. That is less than the core reads, so commands never queue behind it.
	byteTime    = time.Microsecond
	messageCost = 512
	// maxWaitingBytes bounds the outbox, and likewise what one new publisher holds.
	maxWaitingBytes = 1 << 20
	// maxHeardTypes bounds the publishers that other robots can make us open.
	maxHeardTypes = 2 * simproto.MaxSharedTopics
	// matchChores is how many rounds of chores a new publisher gives its subscribers to find it.
	matchChores = 8
	// meetChores is how many rounds a new radio holds all messages, while it finds its twins.
	meetChores = 2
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

// radio broadcasts what the stack publishes on the shared topics, and publishes what other
// robots broadcast. It ignores what any radio has published, so nothing goes round twice.
type radio struct {
	sharing Sharing
	node    ros.Node
	local   map[string]string // ROS's full name of each topic
	relays  map[relayKey]*relay
	twins   *twins
	warned  sync.Map
	// meeting counts down from meetChores.
	meeting atomic.Int32

	conn atomic.Pointer[client.Conn]
	wake chan struct{}
	done chan struct{}

	mu     sync.Mutex
	outbox waiting
}

type relayKey struct{ topic, typeName string }

// relay publishes one topic as one type. Only a message tells the type, so the first ones
// wait while subscribers match.
type relay struct {
	publisher  ros.Publisher
	held       waiting
	choresLeft int
}

// waiting is a queue that makes room by dropping its oldest messages.
type waiting struct {
	messages []*simproto.Broadcast
	bytes    int
}

func cost(message *simproto.Broadcast) int { return proto.Size(message) + messageCost }

func (w *waiting) push(message *simproto.Broadcast) (dropped bool) {
	w.messages, w.bytes = append(w.messages, message), w.bytes+cost(message)
	for ; w.bytes > maxWaitingBytes; dropped = true {
		w.pop()
	}
	return dropped
}

func (w *waiting) pop() (message *simproto.Broadcast) {
	if len(w.messages) > 0 {
		message, w.messages[0], w.messages = w.messages[0], nil, w.messages[1:]
		w.bytes -= cost(message)
	}
	return message
}

func startRadio(node ros.Node, names ros.Names, sharing Sharing) (*radio, error) {
	r := &radio{
		sharing: sharing, node: node, local: map[string]string{}, relays: map[relayKey]*relay{},
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	for i, topic := range sharing.Channels() {
		if r.local[topic] != "" {
			continue
		}
		r.local[topic] = names.Resolve(sharing.Topics[i])
		_, err := node.SubscribeRaw(r.local[topic], ros.QoS{Depth: heardDepth, BestEffort: true, Relay: true}, func(typ *msgs.Type, data []byte) { r.enqueue(topic, typ, data) })
		if err != nil {
			return nil, err
		}
	}
	r.twins = newTwins(r.local)
	if len(r.local) == 0 {
		return r, nil
	}
	if err := r.twins.meet(node, r.wakeSender); err != nil {
		return nil, err
	}
	r.meeting.Store(meetChores)
	go r.send()
	return r, nil
}

// Channels returns the names that the core knows the topics by.
func (s Sharing) Channels() (channels []string) {
	for _, topic := range s.Topics {
		channels = append(channels, strings.TrimPrefix(topic, "/"))
	}
	return channels
}

// tune says where broadcasts go. With nil they are lost, as on a real radio.
func (r *radio) tune(conn *client.Conn) {
	r.conn.Store(conn)
	r.twins.retell()
	r.wakeSender()
}

func (r *radio) stop() { close(r.done) }

func (r *radio) enqueue(topic string, typ *msgs.Type, data []byte) {
	message := &simproto.Broadcast{
		Topic: topic, Data: data, Range: r.sharing.Range, Encoding: r.sharing.Encoding,
		Type: typ.Name, TypeHash: typ.Hash, TypeMd5: typ.MD5, TypeDefinition: typ.Definition,
	}
	if proto.Size(message) > simproto.MaxBroadcastBytes {
		r.warnOnce("not sharing messages of over 512 KiB", topic)
		return
	}
	message.Data = slices.Clone(data)
	r.mu.Lock()
	dropped := r.outbox.push(message)
	r.mu.Unlock()
	if dropped {
		r.warnOnce("dropping the oldest shared messages, since they come at over 1 MB a second", topic)
	}
	r.wakeSender()
}

func (r *radio) wakeSender() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// next puts twins first, so that the core knows them before it gets what they send too.
func (r *radio) next() *simproto.Broadcast {
	if declaration := r.twins.nextDeclaration(r.sharing.Range); declaration != nil || r.meeting.Load() > 0 {
		return declaration
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outbox.pop()
}

func (r *radio) send() {
	for {
		message := r.next()
		wake, sent := r.wake, (<-chan time.Time)(nil)
		if message != nil {
			wake, sent = nil, time.After(time.Duration(cost(message))*byteTime)
			if conn := r.conn.Load(); conn != nil {
				_ = conn.Broadcast(message) // the reader notices a broken connection
			}
		}
		select {
		case <-wake:
		case <-sent:
		case <-r.done:
			return
		}
	}
}

// hear publishes another robot's message. Like chore, it runs on the bridge's goroutine.
func (r *radio) hear(message *simproto.Broadcast) {
	switch relay := r.relayFor(message); {
	case relay == nil:
	case relay.choresLeft > 0:
		relay.held.push(message)
	default:
		relay.publisher.PublishRaw(message.Data)
	}
}

func (r *radio) relayFor(message *simproto.Broadcast) *relay {
	key := relayKey{message.GetTopic(), message.GetType()}
	switch {
	case r.local[key.topic] == "" || cost(message) > maxWaitingBytes:
		return nil
	case message.Encoding != r.sharing.Encoding:
		r.warnOnce("dropping shared messages that are not in this ROS version's encoding", key.topic)
		return nil
	case r.relays[key] != nil:
		return r.relays[key]
	case !validType.MatchString(key.typeName) || !validHash.MatchString(message.TypeHash) || len(r.relays) >= maxHeardTypes:
		r.warnOnce("dropping shared messages of a malformed type, or of too many types", key.topic)
		return nil
	}
	typ := &msgs.Type{Name: key.typeName, Hash: message.TypeHash, MD5: message.TypeMd5, Definition: message.TypeDefinition}
	publisher, err := r.node.Advertise(r.local[key.topic], typ, ros.QoS{Depth: heardDepth, Relay: true})
	if err != nil {
		r.warnOnce("cannot publish a shared topic", key.topic, "cause", err)
		return nil
	}
	r.relays[key] = &relay{publisher: publisher, choresLeft: matchChores}
	return r.relays[key]
}

// finishMeeting drops what came before the core knew of an older twin, which has published it.
func (r *radio) finishMeeting() {
	for key, relay := range r.relays {
		if r.twins.hasOlder(key.topic) {
			relay.held = waiting{}
		}
	}
	r.wakeSender()
}

func (r *radio) chore() {
	if r.meeting.Load() > 0 {
		if left := r.meeting.Add(-1); left > 0 {
			return
		}
		r.finishMeeting()
	}
	for _, relay := range r.relays {
		if relay.choresLeft == 0 {
			continue
		}
		if relay.choresLeft--; relay.choresLeft > 0 && relay.publisher.Matches().Current == 0 {
			continue
		}
		relay.choresLeft = 0
		for message := relay.held.pop(); message != nil; message = relay.held.pop() {
			relay.publisher.PublishRaw(message.Data)
		}
	}
}

func (r *radio) warnOnce(text, topic string, args ...any) {
	if _, warned := r.warned.LoadOrStore([2]string{text, topic}, true); !warned {
		slog.Warn(text, append([]any{"topic", topic}, args...)...)
	}
}
