//go:build unix

package rawsocket

import (
	"net"
	"syscall"
)

// NonblockingWriter returns a function that writes as much as the socket accepts without blocking, and
// returns the number of bytes. On an error it returns 0, and the next ordinary write reports that
// error. The function never blocks, provided that no other write is in progress. It is nil for a
// connection with no raw socket, such as a TLS one.
func NonblockingWriter(conn net.Conn) func([]byte) int {
	raw := rawOf(conn)
	if raw == nil {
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

// rawOf returns nil for a connection with no raw socket.
func rawOf(conn net.Conn) syscall.RawConn {
	if plain, ok := conn.(syscall.Conn); ok {
		if raw, err := plain.SyscallConn(); err == nil {
			return raw
		}
	}
	return nil
}
