package fix

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// remove deletes the entry or item that starts at the given child of the site's parent.
func (s site) remove(made *edit, index int) bool {
	if index < 0 {
		return false
	}
	first, width := s.Parent.Content[index], 1
	if s.Parent.Kind == yaml.MappingNode {
		width = 2
	}
	var next *yaml.Node
	if index+width < len(s.Parent.Content) {
		next = s.Parent.Content[index+width]
	}
	made.start = s.offset(first)
	if s.Parent.Style&yaml.FlowStyle != 0 {
		s.removeInFlow(made, next)
		return true
	}
	line, isKey := s.lineOf(first), s.Parent.Kind == yaml.MappingNode
	if !isKey {
		// An item's node starts after its dash, which is in the list's column.
		for line > 1 && !bytes.HasPrefix(s.lines.Text(line)[min(s.Parent.Column-1, len(s.lines.Text(line))):], []byte("-")) {
			line--
		}
		first = &yaml.Node{Line: line - s.document.Line + 1, Column: s.Parent.Column}
		made.start = s.offset(first)
	}
	last := s.lastLine(first, isKey)
	startsLine := len(bytes.TrimSpace(s.Data[s.lines.Start(line):made.start])) == 0
	switch {
	case len(s.Parent.Content) == width:
		s.leaveEmpty(made, line, last, isKey)
	case startsLine:
		made.start, made.end, made.text = s.lines.Start(line), s.lines.Start(last+1), s.commentsIn(line, last)
	case next != nil && isKey:
		// The entry shares its line with a dash, which the next entry takes over.
		made.end = s.offset(next)
		return s.commentsIn(line, s.lineOf(next)-1) == ""
	default:
		return false
	}
	return true
}

// leaveEmpty replaces the only entry of a map or list, which would otherwise become null.
func (s site) leaveEmpty(made *edit, line, last int, isMap bool) {
	made.end, made.text = s.lines.Start(last)+len(s.lines.Text(last)), " []"
	if isMap {
		made.text = " {}"
	}
	if holder := bytes.TrimRight(s.Data[:made.start], " \r\n"); bytes.HasSuffix(holder, []byte(":")) || bytes.HasSuffix(holder, []byte("-")) {
		made.start = len(holder)
	}
	if comments := s.commentsIn(line, last); comments != "" {
		made.text += s.lineEnd + strings.TrimSuffix(comments, s.lineEnd)
	}
}

func (s site) removeInFlow(made *edit, next *yaml.Node) {
	if next != nil {
		made.end = s.offset(next)
		return
	}
	made.end = made.start
	for depth := 0; made.end < len(s.Data); made.end++ {
		switch character := s.Data[made.end]; {
		case character == '"' || character == '\'':
			made.end += manifest.QuotedLength(s.Data[made.end:]) - 1
		case character == '{' || character == '[':
			depth++
		case depth > 0 && (character == '}' || character == ']'):
			depth--
		case character == '}' || character == ']':
			made.end = len(bytes.TrimRight(s.Data[:made.end], " \t\r\n"))
			made.start = len(bytes.TrimSuffix(bytes.TrimRight(s.Data[:made.start], " \t\r\n"), []byte(",")))
			return
		}
	}
}

// lastLine returns the last line of a block entry or item, going by indentation.
func (s site) lastLine(first *yaml.Node, isKey bool) int {
	last := s.lineOf(first)
	for line := last + 1; line <= s.lines.Count(); line++ {
		text := bytes.TrimLeft(s.lines.Text(line), " ")
		indent := len(s.lines.Text(line)) - len(text)
		// A list may stand in the same column as its key.
		ownItem := isKey && indent == first.Column-1 && (bytes.HasPrefix(text, []byte("- ")) || string(text) == "-")
		switch {
		case len(text) == 0 || text[0] == '#':
		case indent >= first.Column || ownItem:
			last = line
		default:
			return last
		}
	}
	return last
}

// commentsIn returns the comments of some lines, each on a line of its own.
func (s site) commentsIn(first, last int) string {
	var kept strings.Builder
	for line := first; line <= last; line++ {
		text := s.lines.Text(line)
		indent := len(text) - len(bytes.TrimLeft(text, " "))
		for at := indent; at < len(text); at++ {
			afterSpace := at == 0 || text[at-1] == ' ' || text[at-1] == '\t'
			if afterSpace && (text[at] == '"' || text[at] == '\'') {
				at += manifest.QuotedLength(text[at:]) - 1
			} else if afterSpace && text[at] == '#' {
				kept.WriteString(string(text[:indent]) + string(text[at:]) + s.lineEnd)
				break
			}
		}
	}
	return kept.String()
}
