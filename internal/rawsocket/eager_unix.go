//go:build unix

package rawsocket

import (
	"net"
	"syscall"
)

// EagerWriter returns a function that writes as much as the socket takes at once, and says
// how much that was. An error counts as nothing, and an ordinary write meets it again. The
// function never waits, provided that no other write is under way. It is nil for a
// connection that cannot be written so, such as one with TLS.
func EagerWriter(conn net.Conn) func([]byte) int {
	plain, ok := conn.(syscall.Conn)
	if !ok {
		return nil
	}
	raw, err := plain.SyscallConn()
	if err != nil {
		return nil
	}
	var pending []byte
	var written int
	write := func(fd uintptr) (done bool) {
		written = writeOnce(fd, pending)
		return true
	}
	return func(data []byte) int {
		pending, written = data, 0
		_ = raw.Write(write)
		pending = nil
		return written
	}
}
