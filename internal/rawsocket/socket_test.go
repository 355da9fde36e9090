package rawsocket

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func TestSocketCarriesMoreThanItsBuffersAndKeepsDeadlines(t *testing.T) {
	sent := bytes.Repeat([]byte("0123456789abcde"), 1<<20)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if peer, err := listener.Accept(); err == nil {
			defer peer.Close()
			_, _ = io.CopyN(peer, peer, int64(len(sent)))
		}
	}()
	socket, err := Dial(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()

	_ = socket.SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := socket.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading from a silent peer gave %v", err)
	}
	_ = socket.SetReadDeadline(time.Time{})
	go func() { _, _ = socket.Write(sent) }()
	if echoed, err := io.ReadAll(socket); err != nil || !bytes.Equal(echoed, sent) {
		t.Errorf("%d of %d bytes came back: %v", len(echoed), len(sent), err)
	}
}
