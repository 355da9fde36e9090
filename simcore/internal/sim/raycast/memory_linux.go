package raycast

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// largeSlice is make, with a request for huge pages. A scan reads a big tree all over,
// and with small pages much of its time goes on translating addresses.
func largeSlice[T any](n int) []T {
	const hugePage = 2 << 20
	s := make([]T, n)
	if n == 0 {
		return s
	}
	all := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), n*int(unsafe.Sizeof(s[0])))
	if skip := int(-uintptr(unsafe.Pointer(&s[0])) % hugePage); len(all) >= skip+hugePage {
		// It is only advice, and all works without it.
		_ = unix.Madvise(all[skip:][:(len(all)-skip)/hugePage*hugePage], unix.MADV_HUGEPAGE)
	}
	return s
}
