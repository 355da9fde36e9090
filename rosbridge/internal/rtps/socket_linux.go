//go:build linux && (amd64 || arm64)

package rtps

import (
	"net"
	"net/netip"
	"syscall"
	"unsafe"
)

// These calls bypass Go's scheduler, which is safe because the sockets never block. An
// ordinary call wakes the runtime's monitor thread, and that costs more than the datagram.

func sendTo(fd uintptr, datagram []byte, to *syscall.SockaddrInet4) {
	address := syscall.RawSockaddrInet4{Family: syscall.AF_INET, Addr: to.Addr}
	bigEndian.PutUint16((*[2]byte)(unsafe.Pointer(&address.Port))[:], uint16(to.Port))
	_, _, _ = syscall.RawSyscall6(syscall.SYS_SENDTO, fd, uintptr(unsafe.Pointer(unsafe.SliceData(datagram))), uintptr(len(datagram)),
		0, uintptr(unsafe.Pointer(&address)), unsafe.Sizeof(address))
}

// receiver returns a function that waits for the next datagram and puts it in buffer.
func receiver(conn *net.UDPConn, buffer []byte) func() (size int, origin netip.Addr, err error) {
	var size uintptr
	var errno syscall.Errno
	var from syscall.RawSockaddrInet4
	try := func(fd uintptr) (done bool) {
		length := uint32(unsafe.Sizeof(from))
		size, _, errno = syscall.RawSyscall6(syscall.SYS_RECVFROM, fd, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)),
			0, uintptr(unsafe.Pointer(&from)), uintptr(unsafe.Pointer(&length)))
		return errno != syscall.EAGAIN
	}
	raw, _ := conn.SyscallConn() // it fails only for a nil conn
	return func() (int, netip.Addr, error) {
		if err := raw.Read(try); err != nil {
			return 0, netip.Addr{}, err
		}
		if errno != 0 {
			return 0, netip.Addr{}, errno
		}
		return int(size), netip.AddrFrom4(from.Addr), nil
	}
}

// connectedSender sends to one address. The kernel keeps its route, and since Go's poller does not know the
// socket, there is no event to handle each time that a datagram has left.
type connectedSender struct {
	fd   int
	used bool
}

// connect returns nil if it fails.
func connect(from netip.Addr, to netip.AddrPort) *connectedSender {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM|syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	s := &connectedSender{fd: fd}
	_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, socketBuffer) // Linux grants what it can.
	_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_RCVBUF, 0)            // Nothing is read from it.
	err = syscall.Bind(fd, &syscall.SockaddrInet4{Addr: from.As4()})
	if err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
	}
	if err != nil {
		s.close()
		return nil
	}
	return s
}

func (s *connectedSender) send(datagram []byte) {
	for range 2 { // If an earlier datagram found the port closed, the first call only reports that.
		_, _, errno := syscall.RawSyscall6(syscall.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(datagram))), uintptr(len(datagram)), 0, 0, 0)
		if errno != syscall.ECONNREFUSED {
			return
		}
	}
}

// close does nothing to nil.
func (s *connectedSender) close() {
	if s != nil {
		_ = syscall.Close(s.fd)
	}
}
