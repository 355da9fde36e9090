package rtps

import (
	"net"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// A connected socket reports that a datagram found its port closed by refusing the next one.
func TestAPortThatWasClosedGetsTheFirstDatagramAfterItOpens(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	n := must(openNetwork(&Config{Range: Off}))
	defer n.close()
	address := &net.UDPAddr{IP: loopback.AsSlice(), Port: 9000}
	n.send([]byte("lost"), address.AddrPort())
	peer := must(net.ListenUDP("udp4", address))
	defer peer.Close()
	n.send([]byte("found"), address.AddrPort())
	_ = peer.SetReadDeadline(time.Now().Add(testenv.Timeout))
	buffer := make([]byte, 16)
	for string(buffer[:must(peer.Read(buffer))]) != "found" {
		t.Log("the first datagram was slow enough to arrive")
	}
}

func TestSocketsForPeersAreBoundedAndClosedWhenIdle(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	n := must(openNetwork(&Config{Range: Off}))
	defer n.close()
	for port := range 2 * maxConnected {
		n.send([]byte("x"), (&net.UDPAddr{IP: loopback.AsSlice(), Port: 9000 + port}).AddrPort())
	}
	n.closeIdle()
	busy := len(n.connected)
	n.closeIdle()
	if busy > maxConnected || len(n.connected) > 0 {
		t.Errorf("%d sockets are open when busy, and %d when idle", busy, len(n.connected))
	}
}
