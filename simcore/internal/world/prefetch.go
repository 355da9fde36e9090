package world

import "unsafe"

// A large fleet does not fit in a core's cache, so a pass over it asks for each robot
// a few turns before it needs it.
const turnsAhead = 4

// prefetch hints that *p will soon be used.
func prefetch[T any](p *T) { prefetchBytes(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// upcoming returns the robot to prefetch in the turn of robots[i].
func upcoming(robots []*Robot, i int) *Robot { return robots[min(i+turnsAhead, len(robots)-1)] }
