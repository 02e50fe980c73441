package fix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// editor works out the bytes to change in one file.
type editor struct {
	*manifest.File
	lines   manifest.Lines
	lineEnd string
}

func newEditor(file *manifest.File) *editor {
	e := &editor{File: file, lines: manifest.NewLines(file.Data), lineEnd: "\n"}
	if first, _, _ := bytes.Cut(file.Data, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		e.lineEnd = "\r\n"
	}
	return e
}

// site is a field of a document that is being edited.
type site struct {
	*editor
	manifest.Syntax
	document *manifest.Document
}

// plan returns the edit for a finding, unless the field is written in a way that it cannot handle.
func (e *editor) plan(found finding.Finding) (edit, bool) {
	if found.Document >= len(e.Documents) || e.Documents[found.Document].Problem != nil {
		return edit{}, false
	}
	document := e.Documents[found.Document]
	s := site{e, document.Syntax(cmp.Or(found.Fix.Field, found.Field)), document}
	made := edit{Finding: found}
	switch {
	case s.Value == nil:
		return made, false
	case len(s.Missing) == 1 && found.Fix.Action == finding.SetString && s.Value.Kind == yaml.MappingNode:
		made.steps, made.last = s.Steps, s.Missing[0]
		made.change = made.setTo(found.Fix.Value)
		possible := s.insert(&made, s.Missing[0], found.Fix.Value)
		return made, possible
	case len(s.Missing) > 0 || s.Parent == nil:
		return made, false
	}
	made.steps, made.last = s.Steps[:len(s.Steps)-1], s.Steps[len(s.Steps)-1]
	possible := s.act(&made)
	return made, possible
}

func (s site) act(made *edit) bool {
	value := s.Value
	if value.Kind == yaml.AliasNode && made.Fix.Action != finding.Remove {
		value = value.Alias
	}
	switch made.Fix.Action {
	case finding.SetString:
		made.change = made.setTo(made.Fix.Value)
		return s.replaceScalar(made, value, s.scalar(made.Fix.Value, value.Style))
	case finding.Quote:
		made.change = made.setTo(value.Value)
		return s.replaceScalar(made, value, doubleQuoted(value.Value))
	case finding.QuoteKey:
		read, typed := made.last, s.Key.Value
		made.change = func(entries map[string]any, _ []any) {
			entries[typed] = entries[read]
			delete(entries, read)
		}
		return s.replaceScalar(made, s.Key, doubleQuoted(typed))
	case finding.Remove:
		made.change = made.setTo(removed{})
		return s.remove(made, slices.Index(s.Parent.Content, cmp.Or(s.Key, s.Value)))
	case finding.RemoveDuplicateKey:
		for i := 0; i < len(s.Parent.Content); i += 2 {
			if key := s.Parent.Content[i]; key != s.Key && key.Value == s.Key.Value {
				return s.remove(made, i)
			}
		}
	case finding.MoveDocument:
	}
	return false
}

func (s site) offset(node *yaml.Node) int { return s.lines.Offset(s.document, node) }

func (s site) lineOf(node *yaml.Node) int { return s.document.Line + node.Line - 1 }

func doubleQuoted(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	// A string always encodes, and JSON's form of it is YAML's too.
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

// scalar writes a string in the given style, or in quotes if it would not otherwise read back as itself.
func (s site) scalar(text string, style yaml.Style) string {
	inFlow := s.document.IsJSON() || s.Parent != nil && s.Parent.Style&yaml.FlowStyle != 0 || s.Value.Style&yaml.FlowStyle != 0
	if style&yaml.SingleQuotedStyle != 0 {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	if style == 0 && !inFlow {
		if objects := manifest.Parse("", []byte("key: "+text+"\n")).Objects(); len(objects) == 1 && objects[0].Lookup("key") == text {
			return text
		}
	}
	return doubleQuoted(text)
}

func (s site) replaceScalar(made *edit, node *yaml.Node, text string) bool {
	if node.Kind != yaml.ScalarNode || node.Style&(yaml.LiteralStyle|yaml.FoldedStyle|yaml.TaggedStyle) != 0 {
		return false
	}
	made.start, made.text = s.offset(node), text
	if node.Anchor != "" {
		made.start = min(made.start+len("&")+len(node.Anchor), len(s.Data))
		made.start = len(s.Data) - len(bytes.TrimLeft(s.Data[made.start:], " "))
	}
	switch rest := s.Data[made.start:]; {
	case node.Style != 0 && len(rest) > 0:
		made.end = made.start + manifest.QuotedLength(rest)
	case node.Value == "":
		// An empty value is placed just after its colon.
		made.end, made.text = made.start, " "+text
	case bytes.HasPrefix(rest, []byte(node.Value)):
		made.end = made.start + len(node.Value)
	default:
		return false
	}
	return true
}

// insert adds a key to the map that the site is.
func (s site) insert(made *edit, key, value string) bool {
	entries := s.Value.Content
	if len(entries) == 0 {
		return false
	}
	if s.Value.Style&yaml.FlowStyle != 0 {
		made.start = s.offset(entries[0])
		gap := s.Data[len(bytes.TrimRight(s.Data[:made.start], " \t\r\n")):made.start]
		made.end, made.text = made.start, doubleQuoted(key)+": "+doubleQuoted(value)+","+cmp.Or(string(gap), " ")
		return true
	}
	last := s.lastLine(entries[0], true)
	made.start = s.lines.Start(last) + len(s.lines.Text(last))
	made.end, made.text = made.start, s.lineEnd+strings.Repeat(" ", entries[0].Column-1)+key+": "+s.scalar(value, 0)
	return true
}
