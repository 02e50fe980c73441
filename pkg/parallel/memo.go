package parallel

import "sync"

// Memo computes each key's value once, however many goroutines ask. Its zero value is ready to use.
type Memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() V
}

// Get returns the key's value, calling compute if this is the first request for it.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	value, known := m.values[key]
	if !known {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mutex.Unlock()
	return value()
}
