package rmwzenoh

import (
	"fmt"
	"io"
	"net"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

// maxCalls bounds the requests that wait for the handler.
const maxCalls = 128

type server struct {
	node    *Node
	name    string
	service *msgs.Service
	calls   chan call
	done    chan struct{}
	stop    func()
	warn    sync.Once
}

type call struct {
	query   *zenoh.Query
	client  attachment
	request msgs.Message
}

// Serve implements ros.Node. It answers under any hash, since those of some services differ between releases.
func (n *Node) Serve(name string, service *msgs.Service, handle func(msgs.Message) msgs.Message) (io.Closer, error) {
	s := &server{node: n, name: name, service: service, calls: make(chan call, maxCalls), done: make(chan struct{})}
	typ := n.wireTypeOf(&msgs.Type{Name: service.Name, Hash: service.Hash})
	n.mu.Lock()
	defer n.mu.Unlock()
	select {
	case <-n.done:
		return nil, fmt.Errorf("serving %s: %w", name, net.ErrClosed)
	default:
	}
	undeclare, err := n.session.Serve(n.key(name, wireType{typ.ddsName, "*"}), s.accept)
	if err != nil {
		return nil, fmt.Errorf("serving %s: %w", name, err)
	}
	_, withdraw, err := n.announce(serverKind, name, typ, ros.QoS{Depth: maxCalls})
	if err != nil {
		undeclare()
		return nil, fmt.Errorf("serving %s: %w", name, err)
	}
	s.stop = sync.OnceFunc(func() {
		withdraw()
		undeclare()
		close(s.done)
	})
	n.workers.Go(func() { s.run(handle) })
	return s, nil
}

func (s *server) Close() error {
	s.stop()
	return nil
}

func (s *server) accept(query *zenoh.Query) {
	client, err := parseAttachment(query.Attachment)
	request := s.service.Request.New()
	if err == nil {
		err = msgs.Decode(query.Payload, request, rmw.RequestFormat(typeOfKey(query.Key).hash, s.service.Hash))
	}
	if err == nil {
		select {
		case s.calls <- call{query, client, request}:
			return
		default:
			err = fmt.Errorf("%d are already waiting", maxCalls)
		}
	}
	query.Decline()
	s.warn.Do(func() { s.node.log.Warn("dropping calls", "service", s.name, "cause", err) })
}

func (s *server) run(handle func(msgs.Message) msgs.Message) {
	for {
		select {
		case c := <-s.calls:
			response := msgs.Append(nil, handle(c.request), msgs.CDR)
			attachment := c.client.encode()
			c.query.Reply(response, attachment[:])
		case <-s.done:
			for len(s.calls) > 0 {
				(<-s.calls).query.Decline()
			}
			return
		case <-s.node.done:
			return
		}
	}
}
