package stream

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/sim/world"
)

const (
	// maxFrame holds a command for each of world.MaxRobots.
	maxFrame = 2 << 20
	// pingsPerTimeout makes the 15 s time-out a ping every 1.5 s.
	pingsPerTimeout = 10
	// closeGrace is how long a peer gets to take the reason for closing.
	closeGrace = time.Second
	// loggedRobots is how many of one connection's robots get a log line each.
	loggedRobots = 3
)

// Why a connection was closed, as WebSocket status codes.
const (
	closeNormal    = websocket.CloseNormalClosure
	closeGoingAway = websocket.CloseGoingAway
	closeBadFrame  = websocket.CloseUnsupportedData
	closePolicy    = websocket.ClosePolicyViolation
	closeTooBig    = websocket.CloseMessageTooBig
	closeRestart   = websocket.CloseServiceRestart
)

// connection is one WebSocket. A goroutine reads it, and another writes whatever must wait.
type connection struct {
	bare        bool // the bare protocol: one robot, no envelope
	queue       *queue
	pinged      chan string                 // the client's latest ping that has no answer yet
	robots      atomic.Int64                // len(sessions), for the reader
	frameWriter atomic.Pointer[frameWriter] // nil until the handshake is over
	// dispatching is set while Hub.dispatch has the connection on a list.
	dispatching atomic.Bool

	closing sync.Once
	closed  chan struct{}
	code    int // set before closed is
	reason  string

	// The rest belongs to the world's goroutine.
	host     string
	sessions []*session
	released bool
	observer *observer
	twins    map[string]*twin // by topic
	grant    grant
	runAhead runAhead
	follower *follower // nil unless its controller's clock follows the world's
}

var upgrader = websocket.Upgrader{
	CheckOrigin: func(*http.Request) bool { return true }, // package httpd has checked it
	Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
		httpd.Error(w, status, reason.Error())
	},
}

// serveSocket runs a connection from its handshake to its end. Admit may refuse it
// first; receive gets each frame, on the reader's goroutine, and returns what it cost.
func (h *Hub) serveSocket(w http.ResponseWriter, r *http.Request, c *connection, admit func() error, receive func(frame []byte) (cost int)) {
	c.queue, c.closed, c.pinged = newQueue(&h.queuedBytes), make(chan struct{}), make(chan string, 1)
	var counted atomic.Bool
	defer func() {
		h.post(func() { h.release(c) })
		if counted.Load() {
			h.sockets.Done()
		}
	}()
	// Without the request's context, so that the outcome is known when this returns.
	err := h.Do(context.Background(), func(*world.World) error {
		h.sockets.Add(1)
		counted.Store(true)
		h.connections = append(h.connections, c)
		return admit()
	})
	if err != nil {
		Refuse(w, err)
		return
	}
	out := &frameWriter{queue: c.queue, bare: c.bare, sent: &h.traffic.sentBytes}
	socket, err := upgrader.Upgrade(hijacker{w, out}, r, nil)
	if err != nil {
		c.close(closeNormal, "the handshake failed")
		return
	}
	c.frameWriter.Store(out)
	var writer sync.WaitGroup
	writer.Go(func() { h.write(c, socket) })
	writer.Go(func() {
		<-c.closed
		closeFrame := websocket.FormatCloseMessage(c.code, clip(c.reason, 120))
		_ = socket.WriteControl(websocket.CloseMessage, closeFrame, time.Now().Add(closeGrace)) // it may be gone
		_ = socket.Close()
	})
	h.read(c, socket, receive)
	h.post(func() { h.release(c) }) // its robots must not wait for the Close frame
	writer.Wait()
}

// pongDeadline is when the next ping will have gone unanswered for too long.
func (h *Hub) pongDeadline() time.Time {
	return time.Now().Add(h.pingTimeout + h.pingTimeout/pingsPerTimeout)
}

func (h *Hub) read(c *connection, socket *websocket.Conn, receive func(frame []byte) (cost int)) {
	socket.SetReadLimit(maxFrame)
	extend := func(string) error { return socket.SetReadDeadline(h.pongDeadline()) }
	throttle := throttle{steps: &h.steps}
	socket.SetPongHandler(func(string) error {
		throttle.spend(1, c)
		return extend("")
	})
	socket.SetPingHandler(func(data string) error {
		select {
		case <-c.pinged: // only the latest needs an answer
		default:
		}
		c.pinged <- data
		throttle.spend(1, c)
		return nil
	})
	socket.SetCloseHandler(func(int, string) error { return nil }) // serveSocket sends the Close frame
	for err := extend(""); !c.isClosed(); {
		var kind int
		var frame []byte
		if err == nil {
			kind, frame, err = socket.ReadMessage()
		}
		var timeout net.Error
		switch {
		case errors.Is(err, websocket.ErrReadLimit):
			c.close(closeTooBig, fmt.Sprintf("a frame is over the limit of %d bytes", maxFrame))
		case errors.As(err, &timeout) && timeout.Timeout():
			c.close(closePolicy, fmt.Sprintf("no answer to a ping in %v", h.pingTimeout))
		case err != nil:
			c.close(closeNormal, "the client left")
		case kind != websocket.BinaryMessage:
			c.close(closeBadFrame, "frames must be binary protobuf, not text")
		default:
			throttle.spend(receive(frame)+len(frame)/costOfBytes, c)
		}
	}
}

func (h *Hub) write(c *connection, socket *websocket.Conn) {
	ping := time.NewTicker(h.pingTimeout / pingsPerTimeout)
	defer ping.Stop()
	var err error
	for err == nil {
		select {
		case <-c.closed:
			return
		case <-ping.C:
			err = socket.WriteControl(websocket.PingMessage, nil, time.Time{})
		case data := <-c.pinged:
			err = socket.WriteControl(websocket.PongMessage, []byte(data), time.Time{})
		case <-c.queue.filled:
			err = c.frameWriter.Load().send()
		}
	}
	c.close(closeNormal, "the client left")
}

// close ends the connection, and never blocks. Any goroutine may call it; the first reason stands.
func (c *connection) close(code int, reason string) {
	c.closing.Do(func() {
		c.code, c.reason = code, reason
		close(c.closed)
	})
}

func (c *connection) isClosed() bool {
	select {
	case <-c.closed:
		return true
	default:
		return false
	}
}

func (c *connection) closeReason() string {
	if !c.isClosed() {
		return "refused"
	}
	return c.reason
}

// send queues a message of the full protocol. Such messages are never dropped.
func (c *connection) send(message *simproto.ServerMessage) {
	if c.bare {
		return
	}
	frame, err := proto.Marshal(message)
	if err != nil {
		c.close(websocket.CloseInternalServerErr, err.Error())
		return
	}
	c.sendFrame(frame, false)
}

func (c *connection) sendFrame(frame []byte, fleet bool) {
	c.queue.push(&entry{data: frame, message: true, fleet: fleet})
	c.closeIfOverflowed()
}

func (c *connection) closeIfOverflowed() {
	if c.queue.overflowed() {
		c.close(closePolicy, "the client has stopped reading, and too much that may not be dropped has piled up")
	}
}

func (c *connection) logRobot(message string, r *world.Robot, args ...any) {
	level := slog.LevelInfo
	if len(c.sessions) > loggedRobots {
		level = slog.LevelDebug
	}
	slog.Log(context.Background(), level, message, append([]any{"robot", r.Name, "id", r.ID}, args...)...)
}
