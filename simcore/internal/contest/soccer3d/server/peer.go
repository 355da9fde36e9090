package server

import (
	"bufio"
	"errors"
	"io"
	"log/slog"
	"net"

	"paddock/simcore/internal/contest/soccer3d/wire"
)

const (
	// outboxSize is how many messages wait for a peer that does not read.
	outboxSize = 50
	// sendBuffer caps what the kernel holds besides, in bytes, so that such a peer
	// soon gets fresh messages once it reads again.
	sendBuffer = 256 << 10
)

// peer is a connection whose writes never hold up the match.
type peer struct {
	conn   net.Conn
	reader *bufio.Reader
	outbox chan []byte
	ended  <-chan struct{} // closed when the connection is
	hangUp func()
}

// read returns the next message, or false when no more will come.
func (p *peer) read() ([]byte, bool) {
	message, err := wire.ReadMessage(p.reader)
	var netError net.Error
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.As(err, &netError) {
		slog.Warn("closing a connection", "from", p.conn.RemoteAddr(), "reason", err)
	}
	return message, err == nil
}

func (p *peer) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// send queues a framed message, dropping the oldest if the queue is full. One goroutine calls it.
func (p *peer) send(message []byte) {
	for {
		select {
		case p.outbox <- message:
			return
		default:
		}
		select {
		case <-p.outbox:
		default:
		}
	}
}

// write sends what is queued until the connection ends. It leaves a broken connection
// open, because what the peer sent before it hung up must still be read.
func (p *peer) write() {
	for {
		select {
		case message := <-p.outbox:
			if _, err := p.conn.Write(message); err != nil {
				return
			}
		case <-p.ended:
			return
		}
	}
}

// forward sends value to the match's goroutine, unless the connection ends first.
func forward[T any](p *peer, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-p.ended:
		return false
	}
}
