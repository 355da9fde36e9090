//go:build !unix

package rtps

import (
	"net"
	"net/netip"
	"time"
)

// outlet sends datagrams, and gives up on one that finds no room in the socket's buffer.
type outlet struct {
	conn *net.UDPConn
	used bool
}

func newOutlet(conn *net.UDPConn) (*outlet, error) {
	enlarge(conn.SetWriteBuffer)
	return &outlet{conn: conn}, nil
}

func (o *outlet) send(datagram []byte, to netip.AddrPort) {
	_ = o.conn.SetWriteDeadline(time.Now().Add(5 * time.Millisecond))
	_, _ = o.conn.WriteToUDPAddrPort(datagram, to)
}
