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
