package server

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

func TestPortRefusesBeyondItsLimitUntilAPeerLeaves(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var accepting sync.WaitGroup
	defer accepting.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	accepting.Go(func() {
		accept(ctx, listener, func(p *peer) {
			p.send(wire.Message(nil))
			p.read()
		})
	})
	dial := func() (net.Conn, error) {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(testenv.Timeout))
		_, err = wire.ReadMessage(conn)
		return conn, err
	}
	var last net.Conn
	for i := range maxPeers {
		last, err = dial()
		if err != nil {
			t.Fatalf("connection %d: %v", i+1, err)
		}
	}
	if _, err := dial(); !errors.Is(err, io.EOF) {
		t.Errorf("one too many: %v", err)
	}
	last.Close()
	testenv.Eventually(t, "a free place", func() bool {
		_, err := dial()
		return err == nil
	})
}

func TestCycleTakesOnlyItsShareOfAFlood(t *testing.T) {
	const messages, size = 12, maxCycleBytes / 4
	flooding := &agent{inbox: make(chan []byte, inboxSize)}
	as, ms := agents{playing: []*agent{flooding}}, monitors{commands: make(chan []byte, backlog)}
	for range messages {
		flooding.inbox <- make([]byte, size)
		ms.commands <- make([]byte, size)
	}
	for left := messages - 4; left >= 0; left -= 4 {
		var input soccer3d.Input
		as.collectActions(&input)
		ms.collect(&input)
		if len(flooding.inbox) != left || len(ms.commands) != left {
			t.Fatalf("%d actions and %d commands are left, want %d", len(flooding.inbox), len(ms.commands), left)
		}
	}
}
