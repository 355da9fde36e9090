//go:build unix

package rtps

import (
	"net"
	"net/netip"
	"syscall"
)

// outlet sends datagrams without waiting for room in the socket's buffer, as
// net.UDPConn would, and without allocating.
type outlet struct {
	conn *net.UDPConn
	used bool

	raw      syscall.RawConn
	write    func(fd uintptr)
	datagram []byte
	to       syscall.SockaddrInet4
}

func newOutlet(conn *net.UDPConn) (*outlet, error) {
	enlarge(conn.SetWriteBuffer)
	raw, err := conn.SyscallConn()
	o := &outlet{conn: conn, raw: raw}
	o.write = func(fd uintptr) { sendTo(fd, o.datagram, &o.to) }
	return o, err
}

func (o *outlet) send(datagram []byte, to netip.AddrPort) {
	o.datagram, o.to.Addr, o.to.Port = datagram, to.Addr().As4(), int(to.Port())
	_ = o.raw.Control(o.write)
}
