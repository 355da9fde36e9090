package v5rpc

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"net"
	"os"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/simcore/internal/contest/simuro/v5rpc/v5pb"
)

const (
	// DefaultTimeout is how long the original platform waits for a reply.
	DefaultTimeout = 3 * time.Second
	resendEvery    = 50 * time.Millisecond
)

// TimeoutError says that a call got no usable reply in time.
type TimeoutError struct {
	Call     string
	Timeout  time.Duration
	BadReply error // what was wrong with the latest reply; nil if none came
}

func (e *TimeoutError) Error() string {
	if e.BadReply == nil {
		return fmt.Sprintf("no reply to %s within %v", e.Call, e.Timeout)
	}
	return fmt.Sprintf("no usable reply to %s within %v: %v", e.Call, e.Timeout, e.BadReply)
}

// Client calls one strategy, one call at a time. A call is sent again every 50 ms
// until a usable reply comes. It fails with a [TimeoutError] or its context's error.
type Client struct {
	// PausedFor, if set, returns how long the match has been paused in all. A pause does not use
	// up the timeout, so a strategy can be held in a debugger.
	PausedFor func() time.Duration

	conn    *net.UDPConn
	timeout time.Duration
	id      requestID // random for each client, then counted, as strategies cache by id
	buffer  []byte
}

// Dial prepares calls to the strategy at HOST:PORT. It sends nothing.
func Dial(address string, timeout time.Duration) (*Client, error) {
	remote, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, err
	}
	if remote.Port == 0 {
		return nil, fmt.Errorf("address %q has no port", address)
	}
	conn, err := net.DialUDP("udp", nil, remote)
	if err != nil {
		return nil, err
	}
	c := &Client{conn: conn, timeout: timeout, buffer: make([]byte, maxDatagram)}
	rand.Read(c.id[:8])
	return c, nil
}

// Close releases the socket.
func (c *Client) Close() error { return c.conn.Close() }

// TeamInfo asks for the team's name, which also tests the connection.
func (c *Client) TeamInfo(ctx context.Context) (TeamInfo, error) {
	return call(ctx, c, "GetTeamInfo", &v5pb.Call{GetTeamInfo: &v5pb.TeamInfoCall{Version: int32(Version11)}}, decodeTeamInfo)
}

// Event announces an event and waits until the strategy has taken it.
func (c *Client) Event(ctx context.Context, event Event) error {
	_, err := call(ctx, c, "OnEvent", &v5pb.Call{OnEvent: eventCall(event)}, func([]byte) (any, error) { return nil, nil })
	return err
}

// Instruction asks for the wheel commands of one tick.
func (c *Client) Instruction(ctx context.Context, field *Field) (Instruction, error) {
	return call(ctx, c, "GetInstruction", &v5pb.Call{GetInstruction: fieldCall(field)}, decodeInstruction)
}

// Placement asks where the team stands for the restart that was just announced.
func (c *Client) Placement(ctx context.Context, field *Field) (Placement, error) {
	return call(ctx, c, "GetPlacement", &v5pb.Call{GetPlacement: fieldCall(field)}, decodePlacement)
}

func call[T any](ctx context.Context, c *Client, name string, message *v5pb.Call, decode func([]byte) (T, error)) (T, error) {
	var none T
	payload, err := proto.Marshal(message)
	if err != nil {
		return none, err
	}
	binary.BigEndian.PutUint64(c.id[8:], binary.BigEndian.Uint64(c.id[8:])+1)
	request := requestPacket(c.id, payload)
	var badReply error
	// Counting rounds, and not wall time, means that no strategy times out because
	// this process was suspended or starved.
	for left := c.timeout; left > 0 && ctx.Err() == nil; {
		pausedBefore := c.pausedFor()
		_, _ = c.conn.Write(request) // a failure is like a lost datagram
		for packet := range c.received(min(left, resendEvery)) {
			id, payload, err := parseReply(packet)
			if err != nil {
				badReply = err
			} else if id == c.id {
				var result T
				result, badReply = decode(payload)
				if badReply == nil {
					return result, nil
				}
			}
		}
		if c.pausedFor() == pausedBefore {
			left -= resendEvery
		}
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return none, &TimeoutError{Call: name, Timeout: c.timeout, BadReply: badReply}
}

func (c *Client) pausedFor() time.Duration {
	if c.PausedFor == nil {
		return 0
	}
	return c.PausedFor()
}

// received yields the datagrams that arrive within the given time, in one reused buffer.
func (c *Client) received(within time.Duration) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		deadline := time.Now().Add(within)
		_ = c.conn.SetReadDeadline(deadline) // fails only when the read will too
		for {
			n, err := c.conn.Read(c.buffer)
			if err != nil {
				if !errors.Is(err, os.ErrDeadlineExceeded) {
					time.Sleep(time.Until(deadline)) // most often the port is not open yet
				}
				return
			}
			if !yield(c.buffer[:n]) {
				return
			}
		}
	}
}
