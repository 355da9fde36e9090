// Package cache asks the processor for memory before it is needed. A large fleet does not fit in the cache.
package cache

import "unsafe"

// Prefetch hints that *p will soon be used. It does no harm if p is nil.
func Prefetch[T any](p *T) { PrefetchPart(p, 0, unsafe.Sizeof(*p)) }

// PrefetchPart is Prefetch for the bytes between two offsets from p. A pointer to a field would not do, since taking it reads *p to check for nil.
func PrefetchPart[T any](p *T, from, to uintptr) {
	prefetchBytes(uintptr(unsafe.Pointer(p))+from, to-from)
}

// PrefetchAll is Prefetch for a slice's elements.
func PrefetchAll[T any](s []T) {
	PrefetchPart(unsafe.SliceData(s), 0, uintptr(len(s))*unsafe.Sizeof(s[0]))
}
