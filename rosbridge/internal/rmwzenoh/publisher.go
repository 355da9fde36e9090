package rmwzenoh

import (
	"fmt"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

type publisher struct {
	endpoint
	node     *Node
	out      *zenoh.Publisher
	withdraw func()
	warn     sync.Once

	mu   sync.Mutex // keeps messages in the order of their numbers
	last attachment
}

// Advertise implements ros.Node.
func (n *Node) Advertise(topic string, typ *msgs.Type, qos ros.QoS) (_ ros.Publisher, err error) {
	wire := n.wireTypeOf(typ)
	p := &publisher{node: n, endpoint: endpoint{kind: publisherKind, topic: topic, qos: qos, types: []wireType{wire}, key: n.key(topic, wire)}}
	n.mu.Lock()
	defer n.mu.Unlock()
	// The token goes first, so that other bridges know its marks by the time that they fetch its history.
	if p.last.sender, p.withdraw, err = n.announce(publisherKind, topic, wire, qos); err != nil {
		return nil, fmt.Errorf("publishing %s: %w", topic, err)
	}
	if p.out, err = n.session.NewPublisher(p.key, when(qos.Latched, max(qos.Depth, 1))); err != nil {
		p.withdraw()
		return nil, fmt.Errorf("publishing %s: %w", topic, err)
	}
	n.add(&p.endpoint)
	return p, nil
}

func (p *publisher) Publish(m msgs.Message) {
	p.put(func(buffer []byte) []byte { return msgs.Append(buffer, m, msgs.CDR) })
}

func (p *publisher) PublishRaw(data []byte) {
	p.put(func(buffer []byte) []byte { return append(buffer, data...) })
}

func (p *publisher) put(encode func([]byte) []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last.sequence++
	attachment := p.last.encode()
	if err := p.out.Put(attachment[:], encode); err != nil {
		p.warn.Do(func() { p.node.log.Warn("dropping messages", "topic", p.topic, "cause", err) })
	}
}

func (p *publisher) Close() error {
	p.node.mu.Lock()
	defer p.node.mu.Unlock()
	p.node.remove(&p.endpoint)
	p.out.Close()
	p.withdraw()
	return nil
}
