package outfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// tryLock is false only if another holds the lock. A lock keeps readers out of its range,
// so it is on a byte far past any file's end.
func tryLock(file *os.File, exclusive bool) bool {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	return !errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// unlock leaves the work to the close that follows it.
func unlock(*os.File) {}

func isReadOnly(err error) bool { return errors.Is(err, fs.ErrPermission) }
