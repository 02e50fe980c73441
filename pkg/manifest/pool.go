package manifest

import (
	"container/list"
	"sync"
)

// Pool shares the parse, and all that is derived from it, among files with the same content.
// It forgets the least recently used ones beyond a budget. A nil Pool shares nothing.
type Pool struct {
	mutex  sync.Mutex
	budget int
	recent list.List
	known  map[Digest]*list.Element
}

type pooled struct {
	digest Digest
	size   int
	parse  func() *File
}

// NewPool returns a pool that remembers files of up to budget bytes in all.
func NewPool(budget int) *Pool { return &Pool{budget: budget, known: map[Digest]*list.Element{}} }

// Parse is the package's Parse, for data whose digest is known.
func (p *Pool) Parse(name string, digest Digest, data []byte) *File {
	if p == nil {
		return Parse(name, data)
	}
	shared := *p.entry(digest, data).parse()
	shared.Name = name
	return &shared
}

func (p *Pool) entry(digest Digest, data []byte) *pooled {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	element, known := p.known[digest]
	if !known {
		element = p.recent.PushFront(&pooled{digest, len(data), sync.OnceValue(func() *File { return Parse("", data) })})
		p.known[digest] = element
		p.budget -= len(data)
	}
	p.recent.MoveToFront(element)
	for p.budget < 0 {
		oldest := p.recent.Remove(p.recent.Back()).(*pooled)
		delete(p.known, oldest.digest)
		p.budget += oldest.size
	}
	return element.Value.(*pooled)
}
