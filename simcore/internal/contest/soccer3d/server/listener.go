package server

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"
)

const (
	// maxPeers is how many connections one port holds. Further ones are closed at once.
	maxPeers = 128
	// acceptPause follows a failed accept, which mostly means that file descriptors ran out.
	acceptPause = 100 * time.Millisecond
)

// accept runs serve for each connection, and closes the connection when serve returns.
// It ends with ctx, after all that it started has.
func accept(ctx context.Context, listener net.Listener, serve func(*peer)) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var running sync.WaitGroup
	defer running.Wait()
	places, warned := make(chan struct{}, maxPeers), false
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			slog.Warn("could not accept a connection", "on", listener.Addr(), "reason", err)
			time.Sleep(acceptPause)
			continue
		}
		if len(places) == maxPeers {
			if !warned {
				slog.Warn("refusing connections until some have ended", "on", listener.Addr(), "limit", maxPeers)
			}
			warned = true
			_ = conn.Close()
			continue
		}
		places <- struct{}{}
		warned = false
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.SetWriteBuffer(sendBuffer) // the default only delays the drops
		}
		alive, hangUp := context.WithCancel(ctx)
		context.AfterFunc(alive, func() { _ = conn.Close() })
		p := &peer{conn: conn, reader: bufio.NewReader(conn), outbox: make(chan []byte, outboxSize), ended: alive.Done(), hangUp: hangUp}
		running.Go(p.write)
		running.Go(func() {
			defer func() { <-places }()
			defer hangUp()
			serve(p)
		})
	}
}
