package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"
)

// mayCut rules out what makes one part of a document depend on another, or hides where lines start.
func mayCut(source []byte) bool {
	repetitive := bytes.Contains(source, []byte("openAPIV3Schema:\n")) || bytes.Contains(source, []byte("kind: ClusterServiceVersion\n"))
	return repetitive && source[0] != '%' && !mayUseAliases(source) &&
		!slices.ContainsFunc([]string{"\r", "%TAG", "\u0085", "\u2028", "\u2029", "\ufeff"}, func(hazard string) bool {
			return bytes.Contains(source, []byte(hazard))
		})
}

// cut returns the document as a passage, or nil if a tab makes its indentation uncertain.
func cut(source []byte) *passage {
	c := cutter{open: []*passage{{}}, starts: []int{0}}
	// Lines indented further than this are inside a scalar.
	textBelow := math.MaxInt
	for line := range bytes.Lines(source) {
		indent := indentOf(line)
		if content := line[indent:]; len(content) > 0 && content[0] != '\n' && indent <= textBelow {
			switch {
			case content[0] == '\t':
				return nil
			case bytes.HasPrefix(content, []byte("- ")) || string(content) == "-\n":
				// A list may be indented no further than its key.
				c.closeFrom(indent + 1)
			default:
				c.closeFrom(indent)
			}
			key, isText := passageKey(content, indent)
			if key != "" {
				c.open, c.starts = append(c.open, &passage{key: key, indent: indent, line: c.line}), append(c.starts, len(c.text))
			}
			if textBelow = math.MaxInt; isText {
				textBelow = indent
			}
		}
		c.text = append(c.text, line[min(indent, c.open[len(c.open)-1].indent):]...)
		c.line++
	}
	c.closeFrom(0)
	c.open[0].text = c.text
	return c.open[0]
}

func indentOf(line []byte) (indent int) {
	for indent+8 < len(line) && string(line[indent:indent+8]) == "        " {
		indent += 8
	}
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent
}

// cutter holds the passages that a line is in, outermost first. Their texts so far lie end to end.
type cutter struct {
	open   []*passage
	starts []int
	text   []byte
	line   int
}

// closeFrom ends each passage whose key is indented at least so far, and leaves its key and marker in its place.
func (c *cutter) closeFrom(indent int) {
	for last := len(c.open) - 1; last > 0 && c.open[last].indent >= indent; last-- {
		outer, inner, start := c.open[last-1], c.open[last], c.starts[last]
		digest := sha256.Sum256(c.text[start:])
		inner.text, inner.marker, inner.lines = bytes.Clone(c.text[start:]), markerPrefix()+hex.EncodeToString(digest[:16]), c.line-inner.line-1
		margin := strings.Repeat(" ", inner.indent-outer.indent)
		// A list item is an error in a flow map, where indentation means nothing.
		c.text = append(c.text[:start], margin+inner.key+":\n"+margin+" - "+inner.marker+"\n"...)
		outer.inner, c.open, c.starts = append(outer.inner, inner), c.open[:last], c.starts[:last]
	}
}

// passageKey returns the key of a line that starts a passage: one that is long, and seldom changes.
func passageKey(content []byte, indent int) (key string, isText bool) {
	switch string(content) {
	case "properties:\n", "customresourcedefinitions:\n", "specDescriptors:\n", "statusDescriptors:\n", "icon:\n", "installModes:\n",
		"clusterPermissions:\n", "permissions:\n", "webhookdefinitions:\n", "relatedImages:\n", "env:\n", "affinity:\n", "volumes:\n":
		return string(content[:len(content)-len(":\n")]), false
	}
	// Of the descriptions, only the CSV's own is long.
	if indent <= 2 && bytes.HasPrefix(content, []byte("description: ")) || indent <= 4 && bytes.HasPrefix(content, []byte("alm-examples: ")) {
		return string(content[:bytes.IndexByte(content, ':')]), true
	}
	// Nothing is a key in a block scalar.
	header := bytes.TrimSuffix(bytes.TrimSuffix(content, []byte("\n")), []byte("-"))
	return "", bytes.HasSuffix(header, []byte(": |")) || bytes.HasSuffix(header, []byte(": >"))
}
