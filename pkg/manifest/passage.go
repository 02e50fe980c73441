package manifest

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// A CRD repeats the same passages, within itself and from release to release. So the library is handed
// each "properties:" line, with the lines indented below it, as a document of its own, and only once.
//
// The cut is a guess from indentation, which the library's own parse confirms: a marker takes the
// passage's place, and must come out as the whole value of a key. If it does not, or on any error, the
// document is parsed in one piece.
type passage struct {
	// text has the key's indentation removed, and a marker for each passage within.
	text   []byte
	marker string
	inner  []*passage
	// indent is the key's. line is the key's line in the document, from 0, and lines is how many follow it.
	indent, line, lines int
}

const passageKey = "properties:\n"

// markerPrefix is random, so that no file can hold a marker of its own.
var markerPrefix = sync.OnceValue(func() string { return "m" + rand.Text()[:15] })

const markerLength = 16 + 32

var parsedPassages = parallel.Recent[string, []byte]{Budget: 32 << 20}

// mayCut rules out what makes one part of a document depend on another, or hides where lines start.
func mayCut(source []byte) bool {
	return bytes.Contains(source, []byte("openAPIV3Schema:\n")) && source[0] != '%' && !mayUseAliases(source) &&
		!slices.ContainsFunc([]string{"\r", "%TAG", "\u0085", "\u2028", "\u2029", "\ufeff"}, func(hazard string) bool {
			return bytes.Contains(source, []byte(hazard))
		})
}

// cut returns the document as a passage, or nil if a tab makes its indentation uncertain.
func cut(source []byte) *passage {
	open, number := []*passage{{}}, 0
	closeFrom := func(indent int) {
		for len(open) > 1 && open[len(open)-1].indent >= indent {
			open[len(open)-2].take(open[len(open)-1], number)
			open = open[:len(open)-1]
		}
	}
	for line := range bytes.Lines(source) {
		content := bytes.TrimLeft(line, " ")
		indent, current := len(line)-len(content), open[len(open)-1]
		if len(content) > 0 && content[0] != '\n' && indent <= current.indent {
			if content[0] == '\t' {
				return nil
			}
			closeFrom(indent)
			current = open[len(open)-1]
		}
		if string(content) == passageKey {
			current = &passage{indent: indent, line: number, text: make([]byte, 0, 512)}
			open = append(open, current)
		}
		current.text = append(current.text, line[min(indent, current.indent):]...)
		number++
	}
	closeFrom(0)
	return open[0]
}

// take puts the key and marker of an inner passage, which ends before line end, in the text.
func (p *passage) take(inner *passage, end int) {
	digest := sha256.Sum256(inner.text)
	inner.marker, inner.lines = markerPrefix()+hex.EncodeToString(digest[:16]), end-inner.line-1
	margin := strings.Repeat(" ", inner.indent-p.indent)
	// A list item is an error in a flow map, where indentation means nothing.
	p.text = append(p.text, margin+passageKey+margin+" - "+inner.marker+"\n"...)
	p.inner = append(p.inner, inner)
}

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
	opening := []byte(`"properties":["` + markerPrefix())
	for range p.inner {
		at := bytes.Index(own, opening) + len(`"properties":`)
		end := at + markerLength + len(`[""]`)
		if at < len(`"properties":`) || string(own[end-2:end]) != `"]` {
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
	text, isDocument := p.text, p.marker == ""
	convert := func() []byte {
		value, _ := kubeyaml.YAMLToJSONStrict(text)
		if isDocument {
			return value
		}
		if !bytes.HasPrefix(value, []byte(`{"properties":{`)) {
			return nil
		}
		return value[len(`{"properties":`) : len(value)-1]
	}
	if isDocument {
		return convert()
	}
	return parsedPassages.Get(p.marker, len(text)+256, convert)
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
