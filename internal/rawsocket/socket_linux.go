package rawsocket

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// transfer reads or writes with a raw system call, which is safe because the socket never blocks. An
// ordinary call would wake the Go runtime's monitor thread for each message.
func transfer(call, fd uintptr, data []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func writeOnce(fd uintptr, data []byte) int {
	n, _ := transfer(syscall.SYS_WRITE, fd, data)
	return n
}

type socket struct {
	net.Conn
	raw     syscall.RawConn
	in, out direction
}

// direction holds a call's arguments and results, so that no call allocates a closure.
type direction struct {
	attempt func(fd uintptr) (done bool)
	data    []byte
	moved   int
	errno   syscall.Errno
}

func withRawCalls(conn net.Conn) net.Conn {
	raw := rawOf(conn)
	if raw == nil {
		return conn
	}
	s := &socket{Conn: conn, raw: raw}
	in, out := &s.in, &s.out
	in.attempt = func(fd uintptr) bool {
		in.moved, in.errno = transfer(syscall.SYS_READ, fd, in.data)
		return in.errno != syscall.EAGAIN
	}
	out.attempt = func(fd uintptr) bool {
		for out.errno = 0; out.moved < len(out.data) && out.errno == 0; {
			var n int
			n, out.errno = transfer(syscall.SYS_WRITE, fd, out.data[out.moved:])
			out.moved += n
		}
		return out.errno != syscall.EAGAIN
	}
	return s
}

func (d *direction) run(whenReady func(func(uintptr) bool) error, data []byte) (int, error) {
	d.data, d.moved = data, 0
	err := whenReady(d.attempt)
	d.data = nil
	if err == nil && d.errno != 0 {
		err = d.errno
	}
	return d.moved, err
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.in.run(s.raw.Read, p)
	if err == nil && n == 0 && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

func (s *socket) Write(p []byte) (int, error) { return s.out.run(s.raw.Write, p) }
