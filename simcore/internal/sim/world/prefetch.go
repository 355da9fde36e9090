package world

import "unsafe"

// A large fleet does not fit in a processor's cache, so a pass over it asks for each robot
// a few iterations before it needs it.
const prefetchDistance = 4

// prefetch hints that *p will soon be used.
func prefetch[T any](p *T) { prefetchBytes(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// upcoming returns the robot to prefetch while working on robots[i].
func upcoming(robots []*Robot, i int) *Robot { return robots[min(i+prefetchDistance, len(robots)-1)] }
