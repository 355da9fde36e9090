//go:build unix && !linux

package rawsocket

import "syscall"

func writeOnce(fd uintptr, data []byte) int {
	n, _ := syscall.Write(int(fd), data) // an error counts as nothing written
	return max(0, n)
}
