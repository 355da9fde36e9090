package site

import "sync"

// Derive returns what build makes of a site, which it calls once for each key. Other
// goroutines wait only if they ask for that same key. A key's type should be private to
// its package, as with a context's keys, and nobody may change the result.
func Derive[Key comparable, Value any](s *Site, key Key, build func() Value) Value {
	value, known := s.derived.Load(key)
	if !known {
		value, _ = s.derived.LoadOrStore(key, sync.OnceValue(build))
	}
	return value.(func() Value)()
}
