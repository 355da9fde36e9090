//go:build !unix

package rtps

import (
	"net"
	"net/netip"
	"time"
)

// udpSender sends datagrams, and gives up on one that finds no room in the socket's buffer.
type udpSender struct {
	conn *net.UDPConn
	used bool
}

func newUDPSender(conn *net.UDPConn) (*udpSender, error) {
	maximizeBuffer(conn.SetWriteBuffer)
	return &udpSender{conn: conn}, nil
}

func (o *udpSender) send(datagram []byte, to netip.AddrPort) {
	_ = o.conn.SetWriteDeadline(time.Now().Add(5 * time.Millisecond))
	_, _ = o.conn.WriteToUDPAddrPort(datagram, to)
}

// receiveBufferOf returns 0, which stands for an unknown size.
func receiveBufferOf(*net.UDPConn) uint32 { return 0 }
