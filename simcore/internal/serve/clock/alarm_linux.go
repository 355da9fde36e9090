package clock

import (
	"context"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// alarm sleeps on a timerfd, which wakes one thread once. A runtime timer wakes the poller
// twice, since that counts in milliseconds, and a spare thread and the runtime's monitor too.
type alarm struct {
	file     *os.File // the collector closes it
	raw      syscall.RawConn
	followed <-chan struct{} // of the context whose end interrupts
	unfollow func() bool

	delay time.Duration         // still to be set, or 0
	poll  func(fd uintptr) bool // setOrRing, bound once so that sleep allocates nothing
}

// newAlarm returns nil if the kernel gives no timerfd.
func newAlarm() *alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	a := &alarm{file: os.NewFile(uintptr(fd), "alarm"), unfollow: func() bool { return false }}
	a.poll = a.setOrRing
	a.raw, err = a.file.SyscallConn()
	if err != nil || a.file.SetReadDeadline(time.Time{}) != nil { // the poller has not taken it
		a.file.Close()
		return nil
	}
	return a
}

// sleep returns after delay, or sooner if ctx ends or interrupt was called since the last return.
func (a *alarm) sleep(ctx context.Context, delay time.Duration) {
	if ctx.Done() != a.followed {
		a.unfollow()
		a.followed, a.unfollow = ctx.Done(), context.AfterFunc(ctx, a.interrupt)
	}
	if a.delay = delay; a.raw.Read(a.poll) != nil {
		_ = a.file.SetReadDeadline(time.Time{}) // newAlarm has tried it
	}
}

// setOrRing is called before the wait, when it sets the timer, and again after it.
func (a *alarm) setOrRing(fd uintptr) (rung bool) {
	if a.delay == 0 {
		return true
	}
	when := unix.ItimerSpec{Value: unix.NsecToTimespec(a.delay.Nanoseconds())}
	a.delay = 0
	// This clears the last expiry too, and cannot fail. A raw call does not rouse the monitor.
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&when)), 0, 0, 0)
	return false
}

func (a *alarm) interrupt() { _ = a.file.SetReadDeadline(time.Unix(1, 0)) }
