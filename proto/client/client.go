// Package client speaks Paddock's full protocol: one connection that drives any
// number of robots, or observes the world. docs/protocol.md describes the exchanges.
//
// A Conn never connects again by itself, and reads nothing unless it is asked to: call
// Next or Step without long breaks, or the core drops old packets.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	"paddock/internal/rawsocket"
	simproto "paddock/proto"
)

const (
	// silenceLimit is how long the core may say nothing. It pings far more often.
	silenceLimit = 15 * time.Second
	// deadlineSlack is how much longer the silence may be before it is noticed.
	deadlineSlack = time.Second
	// heartbeat keeps the connection alive while its owner is too busy to read pings.
	heartbeat = 4 * time.Second
	// maxFrame is well above the most that the core queues for one connection.
	maxFrame = 256 << 20
)

// Options are the optional parts of a connection. The zero value suits a core with no token.
type Options struct {
	// Token is the core's --token. It travels in clear text unless the address asks for TLS.
	Token string
	// Host names this machine, in up to 255 bytes. A later connection from the same Host that joins
	// with no name gets this one's robot back. If empty, robots with no name leave with the connection.
	Host string
	// TLS is used for wss and https addresses. Nil trusts the system's authorities.
	TLS *tls.Config
	// DialContext opens the TCP connection. Nil dials the address directly, with no proxy.
	DialContext func(ctx context.Context, network, address string) (net.Conn, error)
}

// ErrToken is what Dial's error wraps when the core wants another token. Trying again is of no use.
var ErrToken = errors.New("the core wants its token: set SIM_TOKEN or the client's token to the core's --token")

// Error is a refusal by the core, to be found with [errors.As]. The connection stays usable.
// Any other error from the core or the socket means that it is over, and only needs closing.
type Error struct {
	Code simproto.Error_Code
	// Message is for people. Its wording may change between releases.
	Message string
	// Missing lists the URIs of the files that a description needs, with CODE_MISSING_FILES.
	Missing []string
}

// Error returns the Message.
func (e *Error) Error() string { return e.Message }

// Conn is a connection to the core. Welcome, Drive, Broadcast, Recycle and Close may be called from
// any goroutine. The other methods read from the socket, so only one may run at a time, and a
// context that ends during such a call closes the connection. A call also fails if the core
// has been silent for about 15 s, which a paused core never is.
//
// Messages that a Conn returns are the caller's to keep, and it keeps none that it is given, except by Recycle.
type Conn struct {
	socket  *websocket.Conn
	target  *url.URL
	options Options
	welcome *simproto.Welcome
	closed  chan struct{}
	close   sync.Once
	writing sync.Mutex
	spare   spareScans

	frame         bytes.Buffer
	deadlineMoved time.Time // when the deadline for reading was last moved
	requestID     uint32
	robots        int                       // how many the connection has
	events        []*simproto.ServerMessage // of the latest Step
	backlog       []*simproto.ServerMessage // arrived while a reply was awaited
}

// Dial connects to the core and greets it. The address is "host:port", or a URL whose scheme
// is ws or http, or for TLS wss or https. The context covers only the connecting. No error
// repeats the address's query, which may hold a token.
func Dial(ctx context.Context, address string, options Options) (*Conn, error) {
	target, err := streamURL(address)
	if err != nil {
		return nil, err
	}
	address = target.Scheme + "://" + target.Host
	socket, err := dial(ctx, target, options)
	if err != nil {
		return nil, fmt.Errorf("connecting to the core at %s: %w", address, err)
	}
	c := &Conn{socket: socket, target: target, options: options, closed: make(chan struct{}), spare: make(spareScans, maxSpareScans)}
	socket.SetReadLimit(maxFrame)
	socket.SetPingHandler(func(data string) error {
		c.pong([]byte(data))
		c.extendReadDeadline()
		return nil
	})
	go c.keepAlive()

	hello := &simproto.Hello{Version: simproto.Version, Host: options.Host}
	reply, err := c.request(ctx, &simproto.ClientMessage{Body: &simproto.ClientMessage_Hello{Hello: hello}})
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("greeting the core at %s: %w", address, err)
	}
	c.welcome = reply.GetWelcome()
	return c, nil
}

func streamURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "ws://" + address
	}
	target, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("the core's address must be HOST:PORT or a URL: %w", errors.Unwrap(err))
	}
	target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
	target.Path = strings.TrimSuffix(strings.TrimSuffix(target.Path, "/"), simproto.StreamPath) + simproto.StreamPath
	return target, nil
}

func dial(ctx context.Context, target *url.URL, options Options) (*websocket.Conn, error) {
	header := http.Header{}
	if options.Token != "" {
		header.Set("Authorization", "Bearer "+options.Token)
	}
	if options.DialContext == nil {
		options.DialContext = rawsocket.Dial
	}
	dialer := websocket.Dialer{NetDialContext: options.DialContext, TLSClientConfig: options.TLS, HandshakeTimeout: silenceLimit, ReadBufferSize: 32 << 10}
	socket, response, err := dialer.DialContext(ctx, target.String(), header)
	if response != nil {
		defer response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized {
			return nil, ErrToken
		}
		if err != nil {
			reason, _ := io.ReadAll(response.Body) // the status alone will do
			var refusal struct{ Error string }
			if json.Unmarshal(reason, &refusal) == nil && refusal.Error != "" {
				return nil, fmt.Errorf("%s: %s", response.Status, refusal.Error)
			}
			return nil, fmt.Errorf("%s: %q", response.Status, bytes.TrimSpace(reason))
		}
	}
	return socket, err
}

// Welcome returns the core's greeting, which the caller must not change.
func (c *Conn) Welcome() *simproto.Welcome { return c.welcome }

// Close ends the connection. Its robots stop, and are parked if they can be resumed.
// It waits a second at most, makes calls under way fail, and may be called again.
func (c *Conn) Close() {
	c.close.Do(func() {
		close(c.closed)
		goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
		_ = c.socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second)) // the socket is closed either way
		_ = c.socket.Close()
	})
}

// Next waits for the next message that is not a reply, in the order that the core sent them:
// mostly a Batch. A refused command or broadcast comes as a message that holds an Error.
// Ignore bodies that you do not know. After an error the connection is over.
func (c *Conn) Next(ctx context.Context) (*simproto.ServerMessage, error) {
	if len(c.backlog) > 0 {
		message := c.backlog[0]
		c.backlog[0], c.backlog = nil, c.backlog[1:]
		return message, nil
	}
	return c.read(ctx)
}

// Drive sends commands for any of the connection's robots in one frame. In lockstep
// it is also the connection's answer, even with no commands. It returns once the frame is
// written; a refusal comes later, through Next.
func (c *Conn) Drive(commands ...*simproto.TwistCommand) error {
	return c.write(&simproto.ClientMessage{Body: &simproto.ClientMessage_Commands{Commands: &simproto.Commands{Commands: commands}}})
}

// Broadcast sends a message to the other robots that joined with its topic among their
// SharedTopics. Their Next returns it as Heard. As with Drive, a refusal comes through Next.
func (c *Conn) Broadcast(message *simproto.Broadcast) error {
	return c.write(&simproto.ClientMessage{Body: &simproto.ClientMessage_Broadcast{Broadcast: message}})
}

func (c *Conn) read(ctx context.Context) (*simproto.ServerMessage, error) {
	if ctx.Done() != nil {
		defer context.AfterFunc(ctx, c.Close)()
	}
	c.extendReadDeadline()
	c.frame.Reset()
	_, reader, err := c.socket.NextReader()
	if err == nil {
		_, err = c.frame.ReadFrom(reader)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("reading from the core: %w", err)
	}
	message, err := decode(c.frame.Bytes(), c.spare)
	if err != nil {
		return nil, fmt.Errorf("the core sent a frame that is no ServerMessage: %w", err)
	}
	if message.GetJoined() != nil {
		c.robots++
	} else if message.GetLeft() != nil {
		c.robots--
	}
	return message, nil
}

// extendReadDeadline gives the core silenceLimit to send something. Moving a deadline costs as much
// as decoding a small message, so it is moved only once in a while.
func (c *Conn) extendReadDeadline() {
	if time.Since(c.deadlineMoved) > deadlineSlack {
		c.deadlineMoved = time.Now()
		_ = c.socket.SetReadDeadline(c.deadlineMoved.Add(silenceLimit + deadlineSlack)) // the read reports a closed socket
	}
}

func (c *Conn) write(message *simproto.ClientMessage) error {
	frame, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.socket.SetWriteDeadline(time.Now().Add(silenceLimit)) // the write reports a closed socket
	if err := c.socket.WriteMessage(websocket.BinaryMessage, frame); err != nil {
		return fmt.Errorf("writing to the core: %w", err)
	}
	return nil
}

func (c *Conn) keepAlive() {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			c.pong(nil)
		case <-c.closed:
			return
		}
	}
}

// pong ignores failure, which the next read or write reports.
func (c *Conn) pong(data []byte) {
	_ = c.socket.WriteControl(websocket.PongMessage, data, time.Now().Add(silenceLimit))
}
