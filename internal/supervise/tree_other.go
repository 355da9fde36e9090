//go:build unix && !linux

package supervise

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Here orphans go to the system's first process, so only the command's group is within reach.

func becomeReaper() {}

func anyLeft(group int) bool { return signalAll(group, 0) }

func signalAll(group int, signal syscall.Signal) bool { return unix.Kill(-group, signal) == nil }
