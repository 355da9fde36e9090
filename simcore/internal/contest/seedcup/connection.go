package seedcup

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"paddock/simcore/internal/contest/seedcup/wire"
)

const (
	// sendBuffer, in bytes, takes the largest map at once. Left alone, the kernel would keep
	// hundreds of stale maps for a player that lags.
	sendBuffer = 64 << 10

	// byteBudget is how many bytes a client may send for each map, before reading stops for
	// floodPause. It covers maxActions sent one by one, with packetCost added to each.
	byteBudget = 128 << 10
	packetCost = 64
	floodPause = 250 * time.Millisecond

	// maxLinger is how long a connection may stay open after its game, even if the player keeps sending.
	maxLinger = 2 * time.Minute
)

// connection is one client's socket. The game never waits for it.
type connection struct {
	socket *socket
	log    *slog.Logger
	seat   atomic.Pointer[seat] // nil until it has one
	name   string               // under which it has asked for a seat; the lobby's mutex guards it
	spent  atomic.Int64         // of byteBudget
	sent   chan struct{}        // closed when the last packet has been written, or has failed

	mu          sync.Mutex
	backlog     [][]byte // what the socket has not taken; flush runs while there is any, and is writing the first
	dropped     int      // maps
	broken      bool     // a write has failed, perhaps within a packet, so nothing may follow
	finished    time.Time
	idleTimeout time.Duration // applies once finished
}

func newConnection(conn *net.TCPConn) *connection {
	_ = conn.SetWriteBuffer(sendBuffer) // the connection works without it
	return &connection{socket: newSocket(conn), log: slog.With("from", conn.RemoteAddr()), sent: make(chan struct{})}
}

// read hands each request to handle, until the stream ends or loses its framing.
func (c *connection) read(handle func(wire.Request)) error {
	var (
		reader                     = bufio.NewReader(c.socket)
		parser                     wire.Parser
		body                       []byte
		warnedOfBad, warnedOfFlood bool
	)
	for {
		var err error
		body, err = wire.ReadBody(reader, body)
		if err != nil {
			if errors.Is(err, wire.ErrOversized) {
				c.log.Warn("disconnecting a client", "cause", err)
			}
			return err
		}
		c.mu.Lock()
		c.extendDeadline()
		c.mu.Unlock()
		if request, err := parser.Parse(body); err == nil {
			handle(request)
		} else if !warnedOfBad {
			warnedOfBad = true
			c.log.Warn("ignoring a client's bad packets", "first", err)
		}
		if c.spent.Add(int64(len(body)+packetCost)) > byteBudget {
			if !warnedOfFlood {
				warnedOfFlood = true
				c.log.Warn("slowing down a client that sends too much", "bytes_a_round", byteBudget)
			}
			time.Sleep(floodPause)
			c.spent.Store(0)
		}
	}
}

// send writes a map in one call, as the clients need, and does not keep it. If the socket is
// full, only the newest map waits, so that a player that lags can catch up.
func (c *connection) send(packet []byte) {
	c.spent.Store(0)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.broken:
	case len(c.backlog) == 0:
		if rest := c.socket.writeNonblocking(packet); len(rest) > 0 {
			c.queue(bytes.Clone(rest))
		}
	case len(c.backlog) == 1:
		c.queue(bytes.Clone(packet))
	default:
		c.backlog[1] = append(c.backlog[1][:0], packet...)
		c.dropped++
	}
}

// finish sends a last packet, which may be empty. The connection then lasts until the player
// hangs up or is idle for idleTimeout, since closing it sooner could destroy that packet.
func (c *connection) finish(packet []byte, idleTimeout time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dropped > 0 {
		c.log.Warn("a player did not read all its maps", "dropped", c.dropped)
	}
	c.finished, c.idleTimeout = time.Now(), idleTimeout
	c.extendDeadline()
	c.queue(packet)
}

func (c *connection) extendDeadline() {
	if !c.finished.IsZero() {
		left := min(c.idleTimeout, maxLinger-time.Since(c.finished))
		_ = c.socket.SetDeadline(time.Now().Add(left)) // fails only if the player has gone already
	}
}

func (c *connection) queue(packet []byte) {
	c.backlog = append(c.backlog, packet)
	if len(c.backlog) == 1 {
		go c.flush()
	}
}

// flush writes the backlog.
func (c *connection) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.backlog) > 0 && !c.broken {
		packet := c.backlog[0]
		c.mu.Unlock()
		_, err := c.socket.Write(packet)
		c.mu.Lock()
		c.backlog, c.broken = c.backlog[1:], err != nil
		if !c.broken {
			c.extendDeadline()
		}
	}
	c.backlog = nil
	if !c.finished.IsZero() {
		_ = c.socket.CloseWrite() // as in extendDeadline
		close(c.sent)
	}
}

// hungUp reports whether a read error means only that the client has stopped sending.
func hungUp(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
