package parallel

import (
	"container/list"
	"sync"
)

// Recent is a Memo that forgets the least recently used values once their sizes add up to more than Budget.
type Recent[K comparable, V any] struct {
	Budget int

	mutex sync.Mutex
	used  int
	order list.List
	known map[K]*list.Element
}

type remembered[K comparable, V any] struct {
	key   K
	size  int
	value func() V
}

// Get returns the key's value, calling compute unless it is remembered or is being computed.
func (r *Recent[K, V]) Get(key K, size int, compute func() V) V {
	return r.entry(key, size, compute).value()
}

func (r *Recent[K, V]) entry(key K, size int, compute func() V) *remembered[K, V] {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	element, known := r.known[key]
	if !known {
		if r.known == nil {
			r.known = map[K]*list.Element{}
		}
		element = r.order.PushFront(&remembered[K, V]{key, size, sync.OnceValue(compute)})
		r.known[key] = element
		r.used += size
	}
	r.order.MoveToFront(element)
	for r.used > r.Budget {
		oldest := r.order.Remove(r.order.Back()).(*remembered[K, V])
		delete(r.known, oldest.key)
		r.used -= oldest.size
	}
	return element.Value.(*remembered[K, V])
}
