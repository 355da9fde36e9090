package seedcup

import (
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket reads and writes with raw system calls, which is safe as none of them blocks.
// An ordinary call wakes the runtime's monitor thread, and that costs more than a round.
type socket struct {
	*net.TCPConn
	raw              syscall.RawConn
	reading, writing transfer
	// These are bound once, so that a round allocates nothing here.
	tryRead  func(fd uintptr) (done bool)
	tryWrite func(fd uintptr)
}

// transfer is the argument and result of one system call.
type transfer struct {
	buffer []byte
	moved  int
	errno  unix.Errno
}

func newSocket(conn *net.TCPConn) *socket {
	s := &socket{TCPConn: conn}
	s.raw, _ = conn.SyscallConn() // fails only for a nil connection
	s.tryRead = func(fd uintptr) bool { return s.reading.try(unix.SYS_RECVFROM, fd) != unix.EAGAIN }
	s.tryWrite = func(fd uintptr) { _ = s.writing.try(unix.SYS_SENDTO, fd) }
	return s
}

// Read is for one goroutine at a time.
func (s *socket) Read(buffer []byte) (int, error) {
	s.reading = transfer{buffer: buffer}
	switch err := s.raw.Read(s.tryRead); {
	case err != nil:
		return 0, err
	case s.reading.errno != 0:
		return 0, os.NewSyscallError("read", s.reading.errno)
	case s.reading.moved == 0 && len(buffer) > 0:
		return 0, io.EOF
	}
	return s.reading.moved, nil
}

// writeNonblocking writes what the kernel takes at once, and returns the rest, for which Write will
// report any fault. It is for one goroutine at a time.
func (s *socket) writeNonblocking(packet []byte) (rest []byte) {
	s.writing = transfer{buffer: packet}
	_ = s.raw.Control(s.tryWrite)
	return packet[s.writing.moved:]
}

func (t *transfer) try(call, fd uintptr) unix.Errno {
	moved, _, errno := unix.RawSyscall6(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(t.buffer))), uintptr(len(t.buffer)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	t.errno = errno
	if errno == 0 {
		t.moved = int(moved)
	}
	return errno
}
