//go:build !amd64

package world

import "unsafe"

func prefetchBytes(unsafe.Pointer, uintptr) {}
