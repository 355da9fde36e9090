package ros1

import (
	"encoding/binary"
	"fmt"
	"net"
	"regexp"
	"slices"
	"sync"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// maxKeptBuffer keeps one large map from holding its encoding buffer for ever.
const maxKeptBuffer = 4 << 20

// relayField marks ros.QoS.Relay in a publisher's header.
const relayField = "paddock_relay"

// startsWithHeader matches a definition whose first field, after any constants, is a Header.
var startsWithHeader = regexp.MustCompile(`^(.*=.*\n)*(std_msgs/)?Header `)

type publisher struct {
	node     *Node
	topic    string
	typ      *msgs.Type
	qos      ros.QoS
	numbered bool // its messages start with a Header's seq

	mu      sync.Mutex
	buffer  []byte
	seq     uint32
	latched []byte // a whole frame
	outlets []*outlet
	total   int
	closed  bool
}

// Advertise implements ros.Node. Of a latched topic, ROS 1 keeps only the last message.
func (n *Node) Advertise(topic string, typ *msgs.Type, qos ros.QoS) (ros.Publisher, error) {
	p, err := n.advertise(topic, typ, qos)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (n *Node) advertise(topic string, typ *msgs.Type, qos ros.QoS) (*publisher, error) {
	if typ.MD5 == "" {
		return nil, fmt.Errorf("publishing %s: ROS 1 lacks the type %s", topic, typ.Name)
	}
	p := &publisher{node: n, topic: topic, typ: typ, qos: qos, numbered: startsWithHeader.MatchString(typ.Definition)}
	if err := enter(n, n.publishers, p, &registration{key: key{asPublisher, topic}, detail: typ.ROS1Name()}); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *publisher) Publish(m msgs.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.buffer = msgs.Append(append(p.buffer[:0], 0, 0, 0, 0), m, msgs.ROS1)
	binary.LittleEndian.PutUint32(p.buffer, uint32(len(p.buffer)-lengthSize))
	if p.numbered {
		binary.LittleEndian.PutUint32(p.buffer[lengthSize:], p.seq)
		p.seq++
	}
	p.sendBuffer()
}

func (p *publisher) PublishRaw(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.buffer = appendFrame(p.buffer[:0], data)
	p.sendBuffer()
}

// sendBuffer copies the frame only if it must be kept, and then once for all who keep it.
func (p *publisher) sendBuffer() {
	var kept []byte
	keep := func() []byte {
		if kept == nil {
			kept = slices.Clone(p.buffer)
		}
		return kept
	}
	for _, o := range p.outlets {
		o.send(p.buffer, keep)
	}
	if p.qos.Latched {
		p.latched = keep()
	}
	if p.qos.Latched || len(p.buffer) > maxKeptBuffer {
		p.buffer = nil
	}
}

// serve feeds a subscriber until either side leaves. It returns the reason for a refusal.
func (p *publisher) serve(conn *countedConn, request header) error {
	if err := request.accepts(p.typ.ROS1Name(), p.typ.MD5); err != nil {
		return err
	}
	reply := header{
		"callerid": p.node.config.Name, "topic": p.topic, "latching": "0",
		"type": p.typ.ROS1Name(), "md5sum": p.typ.MD5, "message_definition": p.typ.Definition,
	}
	if p.qos.Latched {
		reply["latching"] = "1"
	}
	if p.qos.Relay {
		reply[relayField] = "1"
	}
	if reply.write(conn) == nil && conn.SetDeadline(time.Time{}) == nil {
		p.feed(conn.TCPConn, request.caller())
	}
	return nil
}

func (p *publisher) feed(conn *net.TCPConn, subscriber string) {
	o := newOutlet(conn, p.node.newConnection(subscriber), max(1, p.qos.Depth))
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return
	}
	p.outlets = append(p.outlets, o)
	if p.total++; p.latched != nil {
		o.send(p.latched, func() []byte { return p.latched })
	}
	p.mu.Unlock()

	o.run()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.outlets = slices.DeleteFunc(p.outlets, func(other *outlet) bool { return other == o })
}

func (p *publisher) connections() (all []connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range p.outlets {
		all = append(all, o.describe())
	}
	return all
}

func (p *publisher) Matches() ros.Matches {
	p.mu.Lock()
	defer p.mu.Unlock()
	return ros.Matches{Current: len(p.outlets), Total: p.total}
}

func (p *publisher) Close() error {
	leave(p.node, p.node.publishers, p, key{asPublisher, p.topic})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, o := range p.outlets {
		_ = o.conn.Close() // it may have closed already
	}
	return nil
}
