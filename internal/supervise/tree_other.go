//go:build unix && !linux

package supervise

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// On these systems init adopts orphans, so only the command's process group can be signalled.

func becomeReaper() {}

func anyLeft(group int) bool { return signalAll(group, 0) }

func signalAll(group int, signal syscall.Signal) bool { return unix.Kill(-group, signal) == nil }
