package ros2

import (
	"errors"
	"fmt"
	"net"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// maxKeptBuffer is the largest encoding buffer, in bytes, that a latched topic keeps for reuse. A publisher of one
// large map would otherwise hold that memory for ever.
const maxKeptBuffer = 1 << 20

type publisher struct {
	node   *Node
	writer *rtps.Writer
	warn   sync.Once

	mu     sync.Mutex
	buffer []byte
}

// Advertise implements ros.Node.
func (n *Node) Advertise(topic string, typ *msgs.Type, qos ros.QoS) (ros.Publisher, error) {
	writer, err := n.openWriter(describe(topicName(topic), typ, qos))
	if err != nil {
		return nil, fmt.Errorf("publishing %s: %w", topic, err)
	}
	return &publisher{node: n, writer: writer}, nil
}

func (p *publisher) Publish(m msgs.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	p.buffer, err = p.writer.Exchange(msgs.Append(p.buffer[:0], m, msgs.CDR))
	if p.report(err); cap(p.buffer) > maxKeptBuffer && p.writer.Endpoint().QoS.TransientLocal {
		p.buffer = nil
	}
}

func (p *publisher) PublishRaw(data []byte) { p.report(p.writer.Write(data)) }

func (p *publisher) report(err error) {
	if err != nil && !errors.Is(err, net.ErrClosed) {
		p.warn.Do(func() { p.node.log.Warn("dropping messages", "cause", err) })
	}
}

func (p *publisher) Matches() ros.Matches {
	current, total := p.writer.Matched()
	return ros.Matches{Current: current, Total: total}
}

func (p *publisher) Close() error {
	p.node.closeWriter(p.writer)
	return nil
}
