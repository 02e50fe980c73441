package manifest

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// Limits on one file. The parser needs up to a hundred times a dense document's size in memory.
const (
	// MaxDocumentBytes bounds one document, before and after its aliases are expanded.
	MaxDocumentBytes = 64 << 20
	// MaxEntries bounds the lines, commas, brackets and list items of one document.
	MaxEntries   = 1_000_000
	MaxDepth     = 500
	MaxDocuments = 200_000
	// maxAliasBytes bounds what aliases may add to a document.
	maxAliasBytes = 16 << 20
)

var errEmbeddedDepth = fmt.Errorf("it is nested more than %d levels deep", MaxDepth)

func pastLimit(line int, format string, args ...any) *Problem {
	return &Problem{
		Line: line, PastLimit: true, Message: fmt.Sprintf(format, args...),
		Remedy: "Make the file smaller, or split it.",
	}
}

// checkSourceLimits refuses, before the parser runs, a document that would exhaust memory.
func (d *Document) checkSourceLimits() *Problem {
	if len(d.Source) > MaxDocumentBytes {
		return pastLimit(d.Line, "%v", errDocumentSize)
	}
	if len(d.Source) > MaxEntries {
		entries := 0
		for _, mark := range []string{"\n", "\r", ",", "{", "[", "- ", "? "} {
			entries += bytes.Count(d.Source, []byte(mark))
		}
		if entries > MaxEntries {
			return pastLimit(d.Line, "the document has more than %d lines and entries", MaxEntries)
		}
	}
	if d.isJSON || !mayUseAliases(d.Source) {
		return nil
	}
	root, err := parseTree(d.Source)
	if err != nil {
		return d.explain(err)
	}
	var growth expansion
	growth.measure(root)
	if growth.culprit == nil {
		return nil
	}
	problem := pastLimit(d.Line+growth.culprit.Line-1, "aliases expand to more than %d MiB, or refer to themselves", maxAliasBytes>>20)
	problem.Column, problem.Remedy = growth.culprit.Column, "Write the values out, or alias smaller ones."
	return problem
}

// mayUseAliases reports whether some *name has a matching &name.
func mayUseAliases(source []byte) bool {
	anchors := map[string]bool{}
	eachName(source, '&', func(name []byte) { anchors[string(name)] = true })
	used := false
	if len(anchors) > 0 {
		eachName(source, '*', func(name []byte) { used = used || anchors[string(name)] })
	}
	return used
}

func eachName(source []byte, sigil byte, visit func(name []byte)) {
	for {
		at := bytes.IndexByte(source, sigil)
		if at < 0 {
			return
		}
		source = source[at+1:]
		end := 0
		for end < len(source) && isAnchorByte(source[end]) {
			end++
		}
		if end > 0 {
			visit(source[:end])
		}
	}
}

func isAnchorByte(b byte) bool {
	return b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b == '_' || b == '-'
}

// expansion adds up what aliases stand for, without expanding them.
type expansion struct {
	anchored map[*yaml.Node]int
	added    int
	culprit  *yaml.Node
}

func (e *expansion) measure(node *yaml.Node) int {
	const nodeBytes = 16
	if node == nil || e.culprit != nil {
		return 0
	}
	if node.Kind == yaml.AliasNode {
		size, complete := e.anchored[node.Alias]
		if e.added += size; !complete || e.added > maxAliasBytes {
			e.culprit = node
		}
		return size
	}
	size := nodeBytes + len(node.Value)
	for _, child := range node.Content {
		size += e.measure(child)
	}
	if node.Anchor != "" {
		if e.anchored == nil {
			e.anchored = map[*yaml.Node]int{}
		}
		e.anchored[node] = size
	}
	return size
}
