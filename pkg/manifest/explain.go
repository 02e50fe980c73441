package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// explain turns a parser's error into a cause, a line and a remedy. It quotes no value, since the
// document may be a Secret.
func (d *Document) explain(err error) *Problem {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 0
	if numbered, found := strings.CutPrefix(cause, "line "); found {
		number, rest, _ := strings.Cut(numbered, ": ")
		line, _ = strconv.Atoi(number)
		cause = rest
	}
	switch {
	case errors.Is(err, errHiddenDocument):
		return d.problemAt(bytes.Index(d.Source, []byte("\r---"))+1,
			"lines end in a lone carriage return, so Kubernetes' reader does not see this document separator",
			"Save the file with LF or CRLF line ends.")
	case strings.Contains(cause, "UTF-8") || strings.Contains(cause, "invalid Unicode character") && line == 0:
		return d.problemAt(bytes.IndexRune(d.Source, utf8.RuneError),
			"the file is not valid UTF-8; it may be in Latin-1 or Windows-1252", "Save the file as UTF-8.")
	case strings.Contains(cause, "control characters"):
		return d.explainControlCharacter()
	case strings.Contains(cause, "exceeded max depth"):
		return pastLimit(d.Line, "the document is nested more than %d levels deep", MaxDepth)
	case strings.HasPrefix(cause, "unknown anchor '"):
		name, _, _ := strings.Cut(strings.TrimPrefix(cause, "unknown anchor '"), "'")
		return d.problemAt(bytes.Index(d.Source, []byte("*"+name)),
			"invalid YAML: an alias names an anchor that is not defined above it",
			"Define the anchor first, or quote the value if its * is text.")
	case line == 0:
		if problem := d.explainValue(); problem != nil {
			return problem
		}
	}
	return d.explainSyntax(cause, line)
}

func (d *Document) explainControlCharacter() *Problem {
	offset := bytes.IndexFunc(d.Source, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\v' || r == '\f' })
	if offset >= 0 && d.Source[offset] == 0 {
		return d.problemAt(offset, "the file holds a NUL byte; it may be binary, or UTF-16", "Save the file as UTF-8 text.")
	}
	return d.problemAt(offset, "invalid YAML: control characters are not allowed", "Delete the control character.")
}

// explainValue finds what the parser accepts and JSON cannot hold. The errors for these have no line.
func (d *Document) explainValue() *Problem {
	var problem *Problem
	note := func(node *yaml.Node, message, remedy string) {
		if problem == nil {
			problem = &Problem{Line: d.Line + node.Line - 1, Column: node.Column, Message: message, Remedy: remedy}
		}
	}
	walkNodes(d.lay().whole(), "", func(_ Path, key, value *yaml.Node) {
		switch {
		case key != nil && key.Kind == yaml.MappingNode:
			note(key, "the file holds a {{ }} template placeholder, or a map used as a key",
				"Render the template first, or quote the value.")
		case key != nil && (key.Kind == yaml.SequenceNode || key.Tag == "!!null"):
			note(key, "invalid YAML: a key is null or a list", "Quote the key.")
		case key != nil && key.Tag == "!!merge" && value.Kind == yaml.ScalarNode:
			note(key, "invalid YAML: << merges something that is not a map", "Merge a map, or an alias of one.")
		case value.Tag == "!!float" && strings.ContainsAny(value.Value, "nN"):
			note(value, "infinity and NaN have no JSON form", "Quote the value.")
		}
	})
	return problem
}

func (d *Document) explainSyntax(cause string, line int) *Problem {
	// The library numbers its scanner's lines from 1, and its parser's from 0.
	for _, fromParser := range []string{"expected key", "expected '-'", "expected node content", "expected ','", "expected <"} {
		if line > 0 && strings.Contains(cause, "did not find "+fromParser) {
			line++
		}
	}
	lines := newLineIndex(d.Source)
	line = max(1, min(line, lines.count()))
	text := lines.text(line)
	cause, _, _ = strings.Cut(cause, " `")
	if strings.Contains(cause, "map key") {
		cause = "invalid map key"
	}
	problem := &Problem{
		Line: d.Line + line - 1, Message: "invalid YAML: " + cause,
		Remedy: "Check the indentation, quotes and brackets on this line and the ones above it.",
	}
	// The parser may notice only on the next line.
	fakeSpace := 0
	for near := max(line-1, 1); near <= line; near++ {
		if suspect := bytes.TrimLeft(lines.text(near), " -"); bytes.Contains(suspect, []byte(":\u00a0")) || bytes.HasPrefix(suspect, []byte("\u00a0")) {
			fakeSpace = near
		}
	}
	indent := text[:len(text)-len(bytes.TrimLeft(text, " \t"))]
	switch {
	case bytes.ContainsRune(indent, '\t'):
		problem.Column = bytes.IndexByte(indent, '\t') + 1
		problem.Message, problem.Remedy = "invalid YAML: the line is indented with a tab", "Indent with spaces."
	case bytes.HasPrefix(d.Source, []byte("%")):
		problem.Line = d.Line
		problem.Message, problem.Remedy = "Kubernetes' reader refuses a %YAML or %TAG directive", "Delete the directive."
	case bytes.HasPrefix(text, []byte("```")):
		problem.Message, problem.Remedy = "invalid YAML: the line is a Markdown code fence", "Delete the ``` lines."
	case fakeSpace > 0:
		problem.Line = d.Line + fakeSpace - 1
		problem.Message, problem.Remedy = "invalid YAML: the line has a no-break space, which is not white space to YAML", "Replace it with an ordinary space."
	case bytes.Contains(text, []byte("{{")):
		problem.Message = fmt.Sprintf("the line holds a {{ }} template placeholder (%s)", cause)
		problem.Remedy = "Render the template first, or quote the value."
	case bytes.HasPrefix(d.Source, []byte("\ufeff{")) && strings.Contains(cause, "escape"):
		problem.Message = fmt.Sprintf("a byte order mark makes Kubernetes read this JSON as YAML (%s)", cause)
		problem.Remedy = "Save the file as UTF-8 without a byte order mark."
	case strings.Contains(cause, "end of stream"):
		problem.Remedy = "Close the quote that is left open above; the file may have been cut short."
	}
	return problem
}

func (d *Document) problemAt(offset int, message, remedy string) *Problem {
	line, column := newLineIndex(d.Source).position(max(offset, 0))
	return &Problem{Line: d.Line + line - 1, Column: column, Message: message, Remedy: remedy}
}

// ExplainJSON words the error of Embedded. It quotes at most one character of the text.
func ExplainJSON(err error) string {
	if mismatch := new(*json.UnmarshalTypeError); errors.As(err, mismatch) {
		return "it is a JSON " + strings.Fields((*mismatch).Value)[0]
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}
