package world

import "sync"

// memo makes each key's value once, on the goroutine that first asks for it. Others wait
// only if they ask for that same key.
type memo[Key comparable, Value any] struct {
	mu     sync.Mutex
	values map[Key]func() Value
}

func (m *memo[Key, Value]) get(w *World, key Key, build func(*World, Key) Value) Value {
	m.mu.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[Key]func() Value{}
		}
		value = sync.OnceValue(func() Value { return build(w, key) })
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
