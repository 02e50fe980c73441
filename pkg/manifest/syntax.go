package manifest

import (
	"go.yaml.in/yaml/v3"
)

// Syntax is a field as it is written, for an editor. Its nodes' lines count from the document's first.
type Syntax struct {
	// Parent is the map or list that holds the field. Key is nil for a list item.
	Parent, Key, Value *yaml.Node
	// Missing are the steps of the path that the document lacks. The nodes are then of the last step that it has.
	Missing []string
	// Steps is the path that was followed, with keys as Kubernetes reads them.
	Steps []string
}

// Syntax finds a field in the document. Its Value is nil if the document does not parse.
func (d *Document) Syntax(path Path) Syntax {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.lay().whole()
	way := d.lay().follow(path.Steps())
	return Syntax{Parent: way.parent, Key: way.key, Value: way.value, Missing: way.missing, Steps: way.steps}
}

// Lines converts a file's lines and columns to byte offsets.
type Lines struct{ index *lineIndex }

// NewLines indexes a file.
func NewLines(data []byte) Lines { return Lines{newLineIndex(data)} }

// Count returns the number of lines.
func (l Lines) Count() int { return l.index.count() }

// Start returns the offset of a line, or the file's length for a line past its end.
func (l Lines) Start(line int) int { return l.index.start(line) }

// Text returns a line without its line end.
func (l Lines) Text(line int) []byte { return l.index.text(line) }

// Offset returns where a node of a document starts in its file.
func (l Lines) Offset(d *Document, node *yaml.Node) int {
	if node.Line == 1 {
		return l.index.offset(d.Line, node.Column+d.column)
	}
	return l.index.offset(d.Line+node.Line-1, node.Column)
}

// QuotedLength returns the length of the quoted scalar that text starts with, quotes included.
func QuotedLength(text []byte) int {
	if text[0] == '"' {
		return quotedLength(text)
	}
	for end := 1; end < len(text); end++ {
		if text[end] == '\'' {
			if end++; end == len(text) || text[end] != '\'' {
				return end
			}
		}
	}
	return len(text)
}
