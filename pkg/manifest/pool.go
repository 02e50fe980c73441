package manifest

import (
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Pool shares the parse, and all that is derived from it, among files with the same content.
// It forgets the least recently used ones beyond a budget. A nil Pool shares nothing.
type Pool struct {
	files parallel.Recent[Digest, *File]
}

// NewPool returns a pool that remembers files of up to budget bytes in all.
func NewPool(budget int) *Pool { return &Pool{files: parallel.Recent[Digest, *File]{Budget: budget}} }

// Parse is the package's Parse, for data whose digest is known.
func (p *Pool) Parse(name string, digest Digest, data []byte) *File {
	if p == nil {
		return Parse(name, data)
	}
	shared := *p.files.Get(digest, len(data), func() *File { return Parse("", data) })
	shared.Name = name
	return &shared
}
