package fake

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/core"
)

// Core is a scripted server: it sends only what the test tells it to.
type Core struct {
	Address core.Address
	// Routes may be given further handlers.
	Routes *http.ServeMux

	t       testing.TB
	sockets chan *websocket.Conn
}

// NewCore listens on loopback until the test ends.
func NewCore(t testing.TB) *Core {
	c := &Core{t: t, Routes: http.NewServeMux(), sockets: make(chan *websocket.Conn, 16)}
	c.Routes.HandleFunc(simproto.StreamPath, func(w http.ResponseWriter, r *http.Request) {
		if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			c.sockets <- socket
		}
	})
	server := httptest.NewServer(c.Routes)
	t.Cleanup(server.Close)
	c.Address = core.Address{HostPort: server.Listener.Addr().String()}
	return c
}

// Session is one client's connection to a Core.
type Session struct {
	t         testing.TB
	socket    *websocket.Conn
	requestID uint32
}

// Accept waits for a client, and greets it.
func (c *Core) Accept(welcome *simproto.Welcome) *Session {
	c.t.Helper()
	testenv.Eventually(c.t, "a connection", func() bool { return len(c.sockets) > 0 })
	s := &Session{t: c.t, socket: <-c.sockets}
	c.t.Cleanup(s.Close)
	s.Next()
	s.Reply(welcome)
	return s
}

// Next returns the client's next message, other than a Presentation.
func (s *Session) Next() *simproto.ClientMessage {
	s.t.Helper()
	_ = s.socket.SetReadDeadline(time.Now().Add(testenv.Timeout)) // the read reports a closed socket
	_, frame, err := s.socket.ReadMessage()
	message := &simproto.ClientMessage{}
	if err != nil || proto.Unmarshal(frame, message) != nil {
		s.t.Fatalf("reading from the client: %v", err)
	}
	if message.GetPresentation() != nil || message.GetSubscribe() != nil {
		return s.Next()
	}
	s.requestID = message.RequestId
	return message
}

// Reply answers the last message with one of the bodies of a ServerMessage.
func (s *Session) Reply(body proto.Message) { s.write(s.requestID, body) }

// Send sends one of the bodies of a ServerMessage.
func (s *Session) Send(body proto.Message) { s.write(0, body) }

func (s *Session) write(requestID uint32, body proto.Message) {
	message := &simproto.ServerMessage{RequestId: requestID}
	fields := message.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if fields.Get(i).Message() == body.ProtoReflect().Descriptor() {
			message.ProtoReflect().Set(fields.Get(i), protoreflect.ValueOfMessage(body.ProtoReflect()))
		}
	}
	frame, err := proto.Marshal(message)
	if err == nil {
		err = s.socket.WriteMessage(websocket.BinaryMessage, frame)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// Close cuts the connection.
func (s *Session) Close() { _ = s.socket.Close() }
