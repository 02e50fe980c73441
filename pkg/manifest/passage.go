package manifest

import (
	"bytes"
	"crypto/rand"
	"sync"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// CRDs and CSVs repeat the same passages, within themselves and from release to release. So the library
// is handed certain keys, each with the lines indented below it, as documents of their own, and only once.
// To find a field's line, only the passages on the way to it are parsed again.
//
// The cut is a guess from indentation, which the library's own parse confirms: a marker takes the
// passage's place, and must come out as the whole value of a key. If it does not, or on any error, the
// document is parsed in one piece.
type passage struct {
	// text has the key's indentation removed, and a marker for each passage within.
	text        []byte
	key, marker string
	inner       []*passage
	// indent is the key's. line is the key's line in the document, from 0, and lines is how many follow it.
	indent, line, lines int
}

// markerPrefix is random, so that no file can hold a marker of its own.
var markerPrefix = sync.OnceValue(func() string { return "m" + rand.Text()[:15] })

const markerLength = 16 + 32

var parsedPassages = parallel.Recent[string, []byte]{Budget: 32 << 20}

// appendJSON appends the passage's value, and reports whether every cut was confirmed.
func (p *passage) appendJSON(value []byte) ([]byte, bool) {
	own := p.ownJSON()
	if own == nil {
		return nil, false
	}
	byMarker := make(map[string]*passage, len(p.inner))
	for _, inner := range p.inner {
		byMarker[inner.marker] = inner
	}
	opening := []byte(`":["` + markerPrefix())
	for range p.inner {
		at := bytes.Index(own, opening) + len(`":`)
		end := at + markerLength + len(`[""]`)
		if at < len(`":`) || string(own[end-2:end]) != `"]` {
			return nil, false
		}
		var confirmed bool
		if value, confirmed = byMarker[string(own[at+2:end-2])].appendJSON(append(value, own[:at]...)); !confirmed {
			return nil, false
		}
		own = own[end:]
	}
	return append(value, own...), true
}

// ownJSON returns the value with markers in it, or nil.
func (p *passage) ownJSON() []byte {
	if p.key == "" {
		value, _ := kubeyaml.YAMLToJSONStrict(p.text)
		return value
	}
	return parsedPassages.Get(p.marker, len(p.text)+256, func() []byte {
		keyed, _ := kubeyaml.YAMLToJSONStrict(p.text)
		value, confirmed := bytes.CutPrefix(keyed, []byte(`{"`+p.key+`":`))
		if !confirmed {
			return nil
		}
		return value[:len(value)-1]
	})
}

// tree returns the passage's nodes, at their places in the document. It adds each marker's node to closed.
func (p *passage) tree(closed map[*yaml.Node]*passage) *yaml.Node {
	// appendJSON has confirmed the text.
	root, _ := parseTree(p.text)
	shift, next := p.line, p.inner
	var place func(node *yaml.Node)
	place = func(node *yaml.Node) {
		node.Line, node.Column = node.Line+shift, node.Column+p.indent
		if len(next) > 0 && node.Kind == yaml.SequenceNode && len(node.Content) == 1 && node.Content[0].Value == next[0].marker {
			closed[node], shift, next = next[0], shift+next[0].lines-1, next[1:]
			return
		}
		for _, child := range node.Content {
			place(child)
		}
	}
	if root != nil {
		place(root)
	}
	return root
}
