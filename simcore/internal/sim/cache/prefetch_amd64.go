package cache

func prefetchBytes(start, size uintptr)
