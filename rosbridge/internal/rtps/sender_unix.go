//go:build unix

package rtps

import (
	"net"
	"net/netip"
	"syscall"
)

// udpSender sends datagrams without allocating. Unlike net.UDPConn, it does not wait for room in the
// socket's buffer.
type udpSender struct {
	conn *net.UDPConn
	used bool

	raw      syscall.RawConn
	write    func(fd uintptr)
	datagram []byte
	to       syscall.SockaddrInet4
}

func newUDPSender(conn *net.UDPConn) (*udpSender, error) {
	maximizeBuffer(conn.SetWriteBuffer)
	raw, err := conn.SyscallConn()
	o := &udpSender{conn: conn, raw: raw}
	o.write = func(fd uintptr) { sendTo(fd, o.datagram, &o.to) }
	return o, err
}

func (o *udpSender) send(datagram []byte, to netip.AddrPort) {
	o.datagram, o.to.Addr, o.to.Port = datagram, to.Addr().As4(), int(to.Port())
	_ = o.raw.Control(o.write)
}

// receiveBufferOf returns the size that the system has granted, in bytes, or 0 if it does not say.
func receiveBufferOf(conn *net.UDPConn) uint32 {
	size := 0
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { size, _ = syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF) })
	}
	return uint32(max(0, size))
}
