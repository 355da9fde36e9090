package alarm

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// timerFile is a timer of the kernel's, which wakes the network poller as a socket does. Its system calls are raw ones, since others wake the monitor too.
type timerFile struct {
	file *os.File
	raw  syscall.RawConn
}

// New returns an alarm that is not set.
func New(fire func()) Alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil { // The process is out of files, which is no reason for a timer to fail.
		return NewPlain(fire)
	}
	a := timerFile{file: os.NewFile(uintptr(fd), "timer")}
	a.raw, _ = a.file.SyscallConn() // It fails only for nil.
	go func() {
		_ = a.raw.Read(func(fd uintptr) (done bool) { // It ends when the file is closed.
			var count uint64
			if _, _, errno := syscall.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(&count)), unsafe.Sizeof(count)); errno == 0 {
				fire()
			}
			return false
		})
	}()
	return a
}

func (a timerFile) Set(after time.Duration) { a.set(max(after, 1)) }
func (a timerFile) Stop()                   { a.set(0) }
func (a timerFile) Close()                  { _ = a.file.Close() }

func (a timerFile) set(after time.Duration) {
	_ = a.raw.Control(func(fd uintptr) { // It fails only once the file is closed.
		setting := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after))}
		_, _, _ = syscall.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	})
}
