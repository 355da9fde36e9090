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

// maxKeptBuffer is the largest encoding buffer, in bytes, that is kept for reuse. A publisher of one
// large map would otherwise hold that memory for ever.
const maxKeptBuffer = 4 << 20

// These mark ros.QoS.Relay and ros.QoS.Simulator in a publisher's header.
const (
	relayField     = "paddock_relay"
	simulatorField = "paddock_simulator"
)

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
	conns   []*subscriberConn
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
	if err := addEndpoint(n, n.publishers, p, &registration{key: key{asPublisher, topic}, detail: typ.ROS1Name()}); err != nil {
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

// sendBuffer sends the encoded frame to every subscriber. It copies the frame only if it must be
// queued or latched, and then only once.
func (p *publisher) sendBuffer() {
	var kept []byte
	keep := func() []byte {
		if kept == nil {
			kept = slices.Clone(p.buffer)
		}
		return kept
	}
	for _, sc := range p.conns {
		sc.send(p.buffer, keep)
	}
	if p.qos.Latched {
		p.latched = keep()
	}
	if p.qos.Latched || len(p.buffer) > maxKeptBuffer {
		p.buffer = nil
	}
}

// serve sends the topic to a subscriber until either side closes. If the subscriber is refused, the
// error gives the reason.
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
	if p.qos.Simulator {
		reply[simulatorField] = "1"
	}
	// A connection that fails from here on has not been refused, so there is no error to report.
	err := reply.write(conn)
	if err == nil {
		err = conn.SetDeadline(time.Time{})
	}
	if err == nil {
		p.feed(conn.TCPConn, request.caller())
	}
	return nil
}

func (p *publisher) feed(conn *net.TCPConn, subscriber string) {
	sc := newSubscriberConn(conn, p.node.newConnection(subscriber), max(1, p.qos.Depth))
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return
	}
	p.conns = append(p.conns, sc)
	p.total++
	if p.latched != nil {
		sc.send(p.latched, func() []byte { return p.latched })
	}
	p.mu.Unlock()

	sc.run()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns = slices.DeleteFunc(p.conns, func(other *subscriberConn) bool { return other == sc })
}

func (p *publisher) connections() (all []connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, sc := range p.conns {
		all = append(all, sc.describe())
	}
	return all
}

func (p *publisher) Matches() ros.Matches {
	p.mu.Lock()
	defer p.mu.Unlock()
	return ros.Matches{Current: len(p.conns), Total: p.total}
}

func (p *publisher) Close() error {
	removeEndpoint(p.node, p.node.publishers, p, key{asPublisher, p.topic})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, sc := range p.conns {
		_ = sc.conn.Close() // it may have closed already
	}
	return nil
}
