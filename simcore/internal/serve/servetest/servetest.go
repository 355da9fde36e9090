// Package servetest helps to test the core's routes and sockets: a small world, a client, and a
// check against docs/openapi.yaml.
package servetest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// Client talks to one core on behalf of a test.
type Client struct {
	T       *testing.T
	Ctx     context.Context
	Address string // host:port
	handler http.Handler
}

// Start serves handler on loopback, and calls run with a context that ends with the test.
func Start(t *testing.T, handler http.Handler, run func(context.Context) error) *Client {
	web := httptest.NewServer(handler)
	ctx, stop := context.WithTimeout(context.Background(), 2*testenv.Timeout)
	var running sync.WaitGroup
	running.Go(func() { _ = run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
		web.Close()
	})
	return &Client{T: t, Ctx: ctx, Address: web.Listener.Addr().String(), handler: handler}
}

// ServeHTTP calls the core's handler with no socket between.
func (c *Client) ServeHTTP(w http.ResponseWriter, r *http.Request) { c.handler.ServeHTTP(w, r) }

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Dial opens the full protocol, as a client on that host.
func (c *Client) Dial(host string) *client.Conn {
	c.T.Helper()
	conn, err := client.Dial(c.Ctx, c.Address, client.Options{Host: host})
	Must(c.T, err)
	c.T.Cleanup(conn.Close)
	return conn
}

// Join fails the test if the robot is refused.
func (c *Client) Join(conn *client.Conn, request *simproto.Join) *simproto.Joined {
	c.T.Helper()
	joined, err := conn.Join(c.Ctx, request)
	Must(c.T, err)
	return joined
}

// Await reads until a message has the part that get picks.
func Await[T any](c *Client, conn *client.Conn, get func(*simproto.ServerMessage) *T) *T {
	c.T.Helper()
	for {
		message, err := conn.Next(c.Ctx)
		Must(c.T, err)
		if part := get(message); part != nil {
			return part
		}
	}
}

// Bare opens the bare protocol. If it is refused, it returns the status and body instead.
func (c *Client) Bare(query string) (*websocket.Conn, string) {
	c.T.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+c.Address+"/?"+query, nil)
	if response == nil {
		c.T.Fatal(err)
	}
	defer response.Body.Close()
	if err != nil {
		body, _ := io.ReadAll(response.Body)
		return nil, response.Status + " " + string(body)
	}
	c.T.Cleanup(func() { socket.Close() })
	Must(c.T, socket.SetReadDeadline(time.Now().Add(testenv.Timeout)))
	return socket, ""
}

// CloseReason reads until the core closes the socket.
func CloseReason(socket *websocket.Conn) string {
	for {
		if _, _, err := socket.ReadMessage(); err != nil {
			return err.Error()
		}
	}
}

// Try returns the status and body of an answer.
func (c *Client) Try(method, path, body string) (int, string) {
	answer := httptest.NewRecorder()
	c.handler.ServeHTTP(answer, httptest.NewRequestWithContext(c.Ctx, method, path, strings.NewReader(body)))
	return answer.Code, answer.Body.String()
}

// Call decodes an answer, and fails the test if it is a refusal.
func Call[T any](c *Client, method, path, body string) (result T) {
	c.T.Helper()
	status, answer := c.Try(method, path, body)
	if status >= 300 {
		c.T.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	if status != http.StatusNoContent {
		Must(c.T, json.Unmarshal([]byte(answer), &result))
	}
	return result
}
