package world

import "unsafe"

//go:noescape
func prefetchBytes(start unsafe.Pointer, size uintptr)
