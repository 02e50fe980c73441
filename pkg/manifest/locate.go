package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// trail is the way from a root to a field, as far as the field exists.
type trail struct {
	entry
	parent *yaml.Node
	// missing are the steps that lead nowhere.
	missing []string
	// names are the steps, with list items named by what they hold.
	names []string
	// steps are the steps taken, with keys as the file spells them.
	steps     []string
	container string
}

func (l *layout) follow(steps []string) trail {
	way := trail{entry: entry{value: l.root}, missing: steps}
	for l.root != nil && len(way.missing) > 0 {
		parent := resolve(way.value)
		next, taken := l.child(parent, way.missing)
		if taken == 0 {
			break
		}
		l.open(next.value)
		name := strings.Join(way.missing[:taken], ".")
		if next.key != nil {
			way.steps = append(way.steps, keyText(next.key))
		} else {
			way.steps = append(way.steps, name)
			name = l.itemName(resolve(next.value), name)
			if way.key != nil && strings.HasSuffix(strings.ToLower(way.key.Value), "containers") {
				way.container = name
			}
		}
		way.entry, way.parent, way.missing, way.names = next, parent, way.missing[taken:], append(way.names, name)
	}
	return way
}

// itemName names a list item by a field that survives reordering, or else by its index.
func (l *layout) itemName(item *yaml.Node, index string) string {
	if item.Kind != yaml.MappingNode {
		return index
	}
	entries := l.entriesOf(item)
	for _, key := range []string{"name", "generateName", "serviceAccountName", "kind", "rule", "type", "resources"} {
		identity, exists := entries[key]
		if !exists {
			continue
		}
		value := resolve(identity.value)
		name := value.Value
		for _, part := range value.Content {
			name += part.Value + ","
		}
		if metadata, isObject := entries["metadata"]; key == "kind" && isObject {
			name += "/" + l.itemName(resolve(metadata.value), "")
		}
		return name
	}
	return index
}

// Locate fills in the line, column, container and excerpt of a location in this file. It returns the
// field with list items named rather than numbered.
func (f *File) Locate(at *finding.Location) (stableField string) {
	if at.Line > 0 {
		after := sort.Search(len(f.Documents), func(i int) bool { return f.Documents[i].Line > at.Line })
		at.Document = max(after-1, 0)
	}
	if at.Document >= len(f.Documents) {
		at.Line, at.Column = max(at.Line, 1), max(at.Column, 1)
		return string(at.Field)
	}
	return f.Documents[at.Document].Locate(at)
}

// Locate is File.Locate for a location in this document.
func (d *Document) Locate(at *finding.Location) (stableField string) {
	if d.Problem != nil {
		at.Line, at.Column = max(at.Line, d.Line), max(at.Column, 1)
		if !d.Problem.PastLimit && !d.mayHoldSecret() {
			d.quote(at, newLineIndex(d.Source))
		}
		return string(at.Field)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	l := d.lay()
	way := l.follow(at.Field.Steps())
	line, column := at.Line-d.Line+1, at.Column
	if at.Line == 0 {
		line, column = l.position(&way, at.OnKey)
		at.Line, at.Column = d.Line+line-1, column
	}
	if at.Container == "" {
		at.Container = way.container
	}
	at.EndColumn = column + tokenLength(l.lines.source[l.lines.offset(line, column):l.lines.offset(line, column+maxExcerpt)])
	if !d.showsSecret(line) {
		d.quote(at, l.lines)
	}
	if line == 1 {
		at.Column, at.EndColumn, at.ExcerptOffset = at.Column+d.column, at.EndColumn+d.column, at.ExcerptOffset+d.column
	}
	return strings.Join(append(way.names, way.missing...), "/")
}

// position picks the place to show for a trail: a short value, or else its key. It extends the
// trail's names when the field lies in embedded JSON.
func (l *layout) position(way *trail, onKey bool) (line, column int) {
	if way.value == nil {
		return 1, 1
	}
	node := way.value
	if text := resolve(node); len(way.missing) > 0 && text.Kind == yaml.ScalarNode {
		if offset, found := l.embeddedOffset(text, way); found {
			return l.lines.position(offset)
		}
	}
	short := node.Kind == yaml.ScalarNode && node.Value != "" && node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0
	if way.key != nil && (onKey || !short || len(way.missing) > 0) {
		node = way.key
	}
	return node.Line, node.Column
}

// embeddedOffset finds a field inside the JSON that a scalar holds.
func (l *layout) embeddedOffset(scalar *yaml.Node, way *trail) (int, bool) {
	inner, known := l.embedded[scalar]
	if !known {
		inner = newLayout([]byte(scalar.Value), true, false)
		l.embedded[scalar] = inner
	}
	if inner.root == nil || inner.root.Kind == yaml.ScalarNode {
		return 0, false
	}
	within := inner.follow(way.missing)
	way.names, way.missing = append(way.names, within.names...), within.missing
	line, column := inner.position(&within, true)
	return l.sourceOffset(scalar, inner.lines, inner.lines.offset(line, column))
}

// sourceOffset maps an offset in a scalar's value to the file.
func (l *layout) sourceOffset(scalar *yaml.Node, value *lineIndex, offset int) (int, bool) {
	if scalar.Style&yaml.LiteralStyle != 0 {
		line, _ := value.position(offset)
		indent := len(l.lines.text(scalar.Line+line)) - len(value.text(line))
		return l.lines.start(scalar.Line+line) + max(indent, 0) + offset - value.start(line), scalar.Line+line <= l.lines.count()
	}
	// Quoting and folding change white space and escapes, but keep words and their order.
	word := bytes.TrimPrefix(value.source[offset:], []byte(`"`))
	offset = len(value.source) - len(word)
	length := 0
	for length < len(word) && isAnchorByte(word[length]) {
		length++
	}
	word = word[:min(max(length, 1), len(word))]
	if len(word) == 0 {
		return 0, false
	}
	found := l.lines.offset(scalar.Line, scalar.Column)
	for range bytes.Count(value.source[:offset], word) + 1 {
		next := bytes.Index(l.lines.source[found:], word)
		if next < 0 {
			return 0, false
		}
		found += next + len(word)
	}
	return found - len(word), true
}

// AtJSONError returns the place of a syntax error in the JSON that is written in the string at path.
func (o *Object) AtJSONError(path Path, text string) finding.Location {
	at := o.At(path)
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return at
	}
	d := o.Document
	d.mutex.Lock()
	defer d.mutex.Unlock()
	l := d.lay()
	if way := l.follow(at.Field.Steps()); way.value != nil && len(way.missing) == 0 {
		if offset, found := l.sourceOffset(resolve(way.value), newLineIndex([]byte(text)), int(max(syntax.Offset-1, 0))); found {
			line, column := l.lines.position(offset)
			at.Line, at.Column = d.Line+line-1, column
		}
	}
	return at
}

// tokenLength returns the number of characters in the key or scalar that text starts with.
func tokenLength(text []byte) int {
	if len(text) == 0 {
		return 1
	}
	end := len(text)
	switch text[0] {
	case '"', '\'':
		end = QuotedLength(text)
	case '{', '[':
		end = 1
	default:
		for _, stop := range []string{": ", " #", ", ", `\"`, `"`} {
			if at := bytes.Index(text[:end], []byte(stop)); at > 0 {
				end = at
			}
		}
		end = len(bytes.TrimRight(text[:end], ":, \t"))
	}
	return max(utf8.RuneCount(text[:end]), 1)
}

const maxExcerpt = 160

// quote sets the excerpt to the location's line, or to a window on a very long one.
func (d *Document) quote(at *finding.Location, lines *lineIndex) {
	const leadIn = 40
	text := lines.text(at.Line - d.Line + 1)
	if len(text) > maxExcerpt && at.Column > maxExcerpt-leadIn {
		at.ExcerptOffset = at.Column - 1 - leadIn
		text = text[skipCharacters(text, at.ExcerptOffset):]
	}
	at.Excerpt = strings.ToValidUTF8(string(text[:skipCharacters(text, maxExcerpt)]), "\ufffd")
}

// Typed returns the scalar at path as it is written, which may differ from what YAML makes of it.
func (r *Resource) Typed(path Path) string {
	d := r.Document
	d.mutex.Lock()
	defer d.mutex.Unlock()
	way := d.lay().follow(r.Root.Join(path).Steps())
	if way.value == nil || len(way.missing) > 0 {
		return ""
	}
	return resolve(way.value).Value
}

// Describe words a scalar for a message. A Secret's values are not shown.
func (r *Resource) Describe(text string) string {
	const maxLength = 80
	if r.IsSecret() {
		return "the value"
	}
	if cut := skipCharacters([]byte(text), maxLength); cut < len(text) {
		text = text[:cut] + "..."
	}
	return strconv.Quote(text)
}
