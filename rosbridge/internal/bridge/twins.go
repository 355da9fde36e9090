package bridge

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
)

// twinsTopic is where the bridges of one graph meet. ROS 2 hides a name that starts with _.
// Each latches a text of its key, and then a line "CHANNEL FULL_NAME" for each shared topic.
const twinsTopic = "/_paddock_shared_topics"

// twins finds the other bridges of the graph that link the same ROS topic to the same
// channel. Told of them, the core lets only one pass each message on.
type twins struct {
	// key starts with the time, so that the oldest bridge, whose peers have matched, is preferred.
	key   string
	local map[string]string // ROS's full name of each channel

	mu sync.Mutex
	// others holds keys by channel. The key of a bridge that has gone matches no robot, and does no harm.
	others     map[string][]string
	undeclared map[string]bool // channels whose twins the core has yet to hear
}

func newTwins(local map[string]string) *twins {
	return &twins{
		key: fmt.Sprintf("%016x%s", time.Now().UnixNano(), rand.Text()), local: local,
		others: map[string][]string{}, undeclared: map[string]bool{},
	}
}

// announce publishes this bridge's key and topics, and calls changed after each announcement that it hears.
func (t *twins) announce(node ros.Node, changed func()) error {
	text, qos := new(msgs.String).Type(), ros.QoS{Depth: 1, Latched: true}
	publisher, err := node.Advertise(twinsTopic, text, qos)
	if err != nil {
		return err
	}
	lines := []string{t.key}
	for channel, name := range t.local {
		lines = append(lines, channel+" "+name)
	}
	publisher.Publish(&msgs.String{Data: strings.Join(lines, "\n")})
	_, err = node.Subscribe(twinsTopic, qos, func(m msgs.Message) {
		t.learn(m.(*msgs.String).Data)
		changed()
	}, text)
	return err
}

func (t *twins) learn(announcement string) {
	key, topics, _ := strings.Cut(announcement, "\n")
	if key == "" || key == t.key || len(key) > simproto.MaxTwinKeyBytes || strings.Contains(key, " ") {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range strings.SplitSeq(topics, "\n") {
		channel, name, _ := strings.Cut(line, " ")
		if name == "" || t.local[channel] != name || slices.Contains(t.others[channel], key) {
			continue
		}
		keys := slices.Concat(t.others[channel], []string{strings.Clone(key)})
		t.others[channel], t.undeclared[channel] = keys[max(0, len(keys)-simproto.MaxTwins):], true
	}
}

// redeclare queues all twins again, because the core knows none on a new connection.
func (t *twins) redeclare() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for channel := range t.others {
		t.undeclared[channel] = true
	}
}

// nextDeclaration returns something that the core has yet to hear, or nil.
func (t *twins) nextDeclaration(radioRange float64) *simproto.Broadcast {
	t.mu.Lock()
	defer t.mu.Unlock()
	for channel := range t.undeclared {
		delete(t.undeclared, channel)
		return simproto.Twins{Own: t.key, Others: t.others[channel]}.Broadcast(channel, radioRange)
	}
	return nil
}

func (t *twins) hasOlder(channel string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.others[channel], func(key string) bool { return key < t.key })
}
