package ros1

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"paddock/msgs"
)

// maxRequest bounds a service's request, in bytes.
const maxRequest = 256 << 10

type service struct {
	node     *Node
	name     string
	typ      *msgs.Service
	ctx      context.Context // ends with Close
	cancel   context.CancelFunc
	handling sync.Mutex // lets one handler run at a time
	handle   func(msgs.Message) msgs.Message
}

// Serve implements ros.Node.
func (n *Node) Serve(name string, typ *msgs.Service, handle func(msgs.Message) msgs.Message) (io.Closer, error) {
	if typ.MD5 == "" {
		return nil, fmt.Errorf("serving %s: ROS 1 lacks the type %s", name, typ.Name)
	}
	s := &service{node: n, name: name, typ: typ, handle: handle}
	s.ctx, s.cancel = context.WithCancel(n.ctx)
	uri := "rosrpc://" + net.JoinHostPort(n.config.Host, strconv.Itoa(n.tcpPort))
	if err := addEndpoint(n, n.services, s, &registration{key: key{asService, name}, detail: uri}); err != nil {
		s.cancel()
		return nil, err
	}
	return s, nil
}

// serve answers a client's calls until it disconnects. If the client is refused, the error gives the
// reason.
func (s *service) serve(conn net.Conn, request header) error {
	typeName := strings.Replace(s.typ.Name, "/srv/", "/", 1)
	if err := request.accepts(typeName, s.typ.MD5); err != nil {
		return err
	}
	defer context.AfterFunc(s.ctx, func() { _ = conn.Close() })()
	reply := header{
		"callerid": s.node.config.Name, "type": typeName, "md5sum": s.typ.MD5,
		"request_type": s.typ.Request.ROS1Name(), "response_type": s.typ.Response.ROS1Name(),
	}
	err := reply.write(conn)
	if err == nil {
		err = conn.SetDeadline(time.Time{})
	}
	open := err == nil && request["probe"] != "1" // a probe asks only for the header
	for open {
		open = s.answer(conn)
	}
	return nil
}

// answer serves one call, and reports whether another may follow. A response is a byte
// for success, and a frame with the message or the error's text.
func (s *service) answer(conn net.Conn) bool {
	request := s.typ.Request.New()
	data, err := readFrame(conn, nil, maxRequest)
	if err == nil {
		err = msgs.Decode(data, request, msgs.ROS1)
	}
	if err != nil {
		_, _ = conn.Write(appendFrame([]byte{0}, []byte(err.Error()))) // the client may have disconnected
		return false
	}
	s.handling.Lock()
	response := msgs.Append(nil, s.handle(request), msgs.ROS1)
	s.handling.Unlock()
	_, err = conn.Write(appendFrame([]byte{1}, response))
	return err == nil
}

func (s *service) Close() error {
	s.cancel()
	removeEndpoint(s.node, s.node.services, s, key{asService, s.name})
	return nil
}
