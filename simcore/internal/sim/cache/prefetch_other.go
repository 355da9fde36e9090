//go:build !amd64

package cache

func prefetchBytes(_, _ uintptr) {}
