package stackclock

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Open shares a new clock with the processes that load the library at that path. It is System V
// memory, because that needs no file, and no descriptor that a launcher might close.
func Open(library string) (*Clock, error) {
	// All may read it, since a stack may drop its privileges.
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, int(unsafe.Sizeof(page{})), unix.IPC_CREAT|0o644)
	if err != nil {
		return nil, fmt.Errorf("making shared memory: %w", err)
	}
	memory, err := unix.SysvShmAttach(id, 0, 0)
	// Linux still lets processes attach memory that is marked for removal.
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil) // its maker may always do so
	if err != nil {
		return nil, fmt.Errorf("attaching shared memory: %w", err)
	}
	monotonic := func() time.Duration { return readClock(unix.CLOCK_MONOTONIC) }
	offset := func(clock int32) time.Duration { return readClock(clock) - monotonic() }
	p := (*page)(unsafe.Pointer(&memory[0]))
	p.realtime, p.raw, p.boottime, p.tai = offset(unix.CLOCK_REALTIME), offset(unix.CLOCK_MONOTONIC_RAW), offset(unix.CLOCK_BOOTTIME), offset(unix.CLOCK_TAI)
	c := newClock(p, monotonic)
	c.id, c.library = id, library
	return c, nil
}

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // every kernel that Go supports has these clocks
	return time.Duration(now.Nano())
}
