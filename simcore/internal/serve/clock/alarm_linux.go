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
	file    *os.File // the collector closes it
	raw     syscall.RawConn
	watched <-chan struct{} // Done of the context whose end interrupts a sleep
	unwatch func() bool

	delay time.Duration         // still to be set, or 0
	poll  func(fd uintptr) bool // armOrExpire, bound once so that sleep allocates nothing
}

// newAlarm returns nil if the kernel gives no timerfd.
func newAlarm() *alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	a := &alarm{file: os.NewFile(uintptr(fd), "alarm"), unwatch: func() bool { return false }}
	a.poll = a.armOrExpire
	a.raw, err = a.file.SyscallConn()
	if err != nil || a.file.SetReadDeadline(time.Time{}) != nil { // the poller has not taken it
		a.file.Close()
		return nil
	}
	return a
}

// sleep returns after delay, or sooner if ctx ends or interrupt was called since the last return.
func (a *alarm) sleep(ctx context.Context, delay time.Duration) {
	if ctx.Done() != a.watched {
		a.unwatch()
		a.watched, a.unwatch = ctx.Done(), context.AfterFunc(ctx, a.interrupt)
	}
	a.delay = delay
	if a.raw.Read(a.poll) != nil {
		_ = a.file.SetReadDeadline(time.Time{}) // newAlarm has tried it
	}
}

// armOrExpire is called before the wait, when it sets the timer, and again after it.
func (a *alarm) armOrExpire(fd uintptr) (expired bool) {
	if a.delay == 0 {
		return true
	}
	when := unix.ItimerSpec{Value: unix.NsecToTimespec(a.delay.Nanoseconds())}
	a.delay = 0
	// This clears the last expiry too, and cannot fail. A raw call does not wake the runtime's monitor.
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&when)), 0, 0, 0)
	return false
}

func (a *alarm) interrupt() { _ = a.file.SetReadDeadline(time.Unix(1, 0)) }
