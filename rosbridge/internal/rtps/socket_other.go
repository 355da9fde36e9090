//go:build !(linux && (amd64 || arm64))

package rtps

import (
	"net"
	"net/netip"
)

// receiver returns a function that waits for the next datagram and puts it in buffer.
func receiver(conn *net.UDPConn, buffer []byte) func() (size int, origin netip.Addr, err error) {
	return func() (int, netip.Addr, error) {
		size, from, err := conn.ReadFromUDPAddrPort(buffer)
		return size, from.Addr().Unmap(), err
	}
}

// connectedSender exists only on Linux.
type connectedSender struct{ used bool }

func connect(netip.Addr, netip.AddrPort) *connectedSender { return nil }

func (*connectedSender) send([]byte) {}
func (*connectedSender) close()      {}
