package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// layout is a document's second parse, which knows positions. Values never come from it.
type layout struct {
	// root is nil if the document does not parse.
	root  *yaml.Node
	lines *lineIndex
	// entries and embedded hold what lookups have worked out so far.
	entries  map[*yaml.Node]map[string]entry
	embedded map[*yaml.Node]*layout
	// closed are the nodes that stand for passages not yet parsed.
	closed map[*yaml.Node]*passage
	// secretLines are never quoted.
	secretLines map[int]bool
}

// entry is a key of a map with its value.
type entry struct{ key, value *yaml.Node }

// lay returns the document's layout. Once the document is shared, the caller holds its mutex.
func (d *Document) lay() *layout {
	if d.layout == nil {
		d.layout = newLayout(d.Source, d.isJSON, d.inPassages)
	}
	return d.layout
}

// Prepare does the second parse ahead of its first use.
func (d *Document) Prepare() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.lay()
}

// Release frees the second parse, which is many times the document's size. It is redone on demand.
func (d *Document) Release() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.layout = nil
}

func newLayout(source []byte, isJSON, inPassages bool) *layout {
	l := &layout{lines: newLineIndex(source), entries: map[*yaml.Node]map[string]entry{}, embedded: map[*yaml.Node]*layout{}}
	// Without a tree, findings fall back to the document's first line.
	switch {
	case inPassages:
		l.closed = map[*yaml.Node]*passage{}
		l.root = cut(source).tree(l.closed)
	case isJSON:
		decoder := json.NewDecoder(bytes.NewReader(source))
		decoder.UseNumber()
		l.root, _ = jsonTree(decoder, l.lines, 0)
	default:
		l.root, _ = parseTree(source)
	}
	return l
}

// open parses the passage that a node stands for, if it does.
func (l *layout) open(node *yaml.Node) {
	if inner := l.closed[node]; inner != nil {
		delete(l.closed, node)
		if keyed := inner.tree(l.closed); keyed != nil {
			*node = *keyed.Content[1]
		}
	}
}

// whole returns the root with every passage parsed.
func (l *layout) whole() *yaml.Node {
	for len(l.closed) > 0 {
		for node := range l.closed {
			l.open(node)
		}
	}
	return l.root
}

func parseTree(source []byte) (*yaml.Node, error) {
	// YAML 1.1 breaks lines at these characters and editors do not, so positions would drift.
	for _, lineBreak := range []string{"\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(source, []byte(lineBreak)) {
			source = bytes.ReplaceAll(source, []byte(lineBreak), []byte(" "))
		}
	}
	var document yaml.Node
	if err := yaml.Unmarshal(source, &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

// jsonTree reads one value into nodes. The YAML parser refuses some escapes that JSON allows.
func jsonTree(decoder *json.Decoder, lines *lineIndex, depth int) (*yaml.Node, error) {
	if depth > MaxDepth {
		return nil, errEmbeddedDepth
	}
	rest := lines.source[decoder.InputOffset():]
	start := len(lines.source) - len(bytes.TrimLeft(rest, " \t\r\n,:"))
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode}
	node.Line, node.Column = lines.position(start)
	switch token := token.(type) {
	case json.Delim:
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			child, err := jsonTree(decoder, lines, depth+1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = decoder.Token()
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value, node.Tag = "null", "!!null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// keyText returns a key as Kubernetes sees it: an unquoted on is "true", and 4.10 is "4.1".
func keyText(key *yaml.Node) string {
	key = resolve(key)
	if key.Style != 0 || key.Value == "" {
		return key.Value
	}
	switch key.Value {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "True", "TRUE":
		return "true"
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "False", "FALSE":
		return "false"
	}
	if key.Tag == "!!int" || key.Tag == "!!float" {
		var read map[string]bool
		if kubeyaml.Unmarshal([]byte(key.Value+": true"), &read) == nil {
			for text := range read {
				return text
			}
		}
	}
	return key.Value
}

// entriesOf returns a map's entries as Kubernetes reads them: the last wins, be it merged or written out.
func (l *layout) entriesOf(mapping *yaml.Node) map[string]entry {
	entries, known := l.entries[mapping]
	if known {
		return entries
	}
	entries = make(map[string]entry, len(mapping.Content)/2)
	l.entries[mapping] = entries
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if key.Tag != "!!merge" {
			entries[keyText(key)] = entry{key, value}
			continue
		}
		merged := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			merged = value.Content
		}
		for j := len(merged) - 1; j >= 0; j-- {
			for name, inherited := range l.entriesOf(resolve(merged[j])) {
				entries[name] = inherited
			}
		}
	}
	return entries
}

// child finds the entry that the leading steps name, and says how many steps that took.
func (l *layout) child(parent *yaml.Node, steps []string) (entry, int) {
	if parent.Kind == yaml.SequenceNode {
		if index, err := strconv.Atoi(steps[0]); err == nil && index >= 0 && index < len(parent.Content) {
			return entry{value: parent.Content[index]}, 1
		}
	}
	if parent.Kind != yaml.MappingNode {
		return entry{}, 0
	}
	entries := l.entriesOf(parent)
	// Schema validators print a key with dots in it as if it were several steps.
	const maxDots = 8
	for count := 1; count <= min(len(steps), maxDots); count++ {
		if found, exists := entries[strings.Join(steps[:count], ".")]; exists {
			return found, count
		}
	}
	// OLM's decoder ignores case, so a rule may know a field by another spelling than the file's.
	for i := len(parent.Content) - 2; i >= 0; i -= 2 {
		if strings.EqualFold(parent.Content[i].Value, steps[0]) {
			return entry{parent.Content[i], parent.Content[i+1]}, 1
		}
	}
	return entry{}, 0
}

// walkNodes visits every node as it is written, following no alias. The key is nil for a list item.
func walkNodes(node *yaml.Node, path Path, visit func(parent Path, key, value *yaml.Node)) {
	if node == nil {
		return
	}
	for i, child := range node.Content {
		var key *yaml.Node
		if node.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			key = node.Content[i-1]
		}
		visit(path, key, child)
		switch {
		case len(child.Content) == 0:
		case key == nil:
			walkNodes(child, path.Index(i), visit)
		default:
			walkNodes(child, path.Key(keyText(key)), visit)
		}
	}
}
