//go:build linux || darwin

package httpd

import (
	"net"

	"golang.org/x/sys/unix"
)

// limitUnsent caps the bytes that wait for the peer's window, at a third of a second
// of one robot's stream. Unlike a small send buffer, it costs no throughput.
func limitUnsent(conn *net.TCPConn) {
	const limit = 8 << 10
	raw, failure := conn.SyscallConn()
	if failure == nil {
		_ = raw.Control(func(fd uintptr) { // fails only on a closed socket
			failure = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, limit)
		})
	}
	if failure != nil {
		_ = conn.SetWriteBuffer(2 * limit) // the next best; the connection works without it
	}
}
