package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// split yields a file's documents, unparsed, as apimachinery's decoder divides them.
func split(data []byte) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		switch {
		case isUTF16(data):
			yield(&Document{Line: 1, Problem: &Problem{
				Line: 1, Message: "the file is encoded as UTF-16, which OLM cannot read", Remedy: "Save the file as UTF-8.",
			}})
		case kubeyaml.IsJSONBuffer(data) && startsWithJSON(data):
			splitJSON(bytes.NewReader(data), yield)
		case isOneDocument(data):
			yield(&Document{Line: 1, Source: data})
		default:
			splitYAML(bufio.NewReader(bytes.NewReader(data)), yield)
		}
	}
}

// Stream yields the parsed documents of an input that may be too large to hold.
// A failure to read ends the stream with a document that has a Problem.
func Stream(input io.Reader) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		parsed := func(document *Document) bool {
			document.parse()
			return yield(document)
		}
		reader := bufio.NewReader(input)
		if start, _ := reader.Peek(reader.Size()); kubeyaml.IsJSONBuffer(start) {
			splitJSON(reader, parsed)
			return
		}
		splitYAML(reader, parsed)
	}
}

// Reparse returns the document that Stream yielded with this index, first line and source.
func Reparse(index, line int, source []byte) *Document {
	document := &Document{Index: index, Line: line, Source: source, isJSON: kubeyaml.IsJSONBuffer(source) && json.Valid(source)}
	document.parse()
	return document
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// startsWithJSON tells JSON from a YAML flow map, which apimachinery accepts too.
func startsWithJSON(data []byte) bool {
	var first json.RawMessage
	return json.NewDecoder(bytes.NewReader(data)).Decode(&first) == nil
}

// isOneDocument reports whether the splitter, which copies line by line, would return data unchanged.
func isOneDocument(data []byte) bool {
	body := bytes.TrimPrefix(data, []byte("---\n"))
	return bytes.HasSuffix(data, []byte("\n")) && !bytes.HasPrefix(body, []byte("---")) &&
		!bytes.Contains(body, []byte("\n---")) && bytes.IndexByte(body, '\r') < 0
}

// meter counts what passes, and refuses a document that grows past the limit before it is held in memory.
type meter struct {
	io.Reader
	bytes, lines int
}

var errDocumentSize = fmt.Errorf("the document is larger than %d MiB", MaxDocumentBytes>>20)

func (m *meter) Read(buffer []byte) (int, error) {
	if m.bytes > MaxDocumentBytes {
		return 0, errDocumentSize
	}
	count, err := m.Reader.Read(buffer)
	m.bytes += count
	m.lines += bytes.Count(buffer[:count], []byte("\n"))
	return count, err
}

func splitYAML(input io.Reader, yield func(*Document) bool) {
	metered := &meter{Reader: input}
	buffered := bufio.NewReader(metered)
	reader := kubeyaml.NewYAMLReader(buffered)
	for index, line := 0, 1; ; index++ {
		metered.bytes = 0
		source, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		document := &Document{Index: index, Line: line, Source: source}
		if errors.As(err, &kubeyaml.YAMLSyntaxError{}) {
			ahead, _ := buffered.Peek(buffered.Buffered())
			document.Problem = &Problem{
				Line:    max(line, metered.lines-bytes.Count(ahead, []byte("\n"))),
				Message: "a line that starts with --- has more text on it, which Kubernetes' reader refuses",
				Remedy:  "Put --- on a line of its own.",
			}
		} else if err != nil {
			document.Problem = unreadable(line, err)
		}
		if !yieldWithinLimit(document, yield) || err != nil {
			return
		}
		line += lineBreaks(source) + 1
	}
}

func splitJSON(input io.Reader, yield func(*Document) bool) {
	var pending bytes.Buffer
	metered := &meter{Reader: input}
	decoder := json.NewDecoder(io.TeeReader(metered, &pending))
	line, column := 1, 0
	advance := func(text []byte) {
		if breaks := lineBreaks(text); breaks > 0 {
			line, column, text = line+breaks, 0, text[bytes.LastIndexAny(text, "\r\n")+1:]
		}
		column += utf8.RuneCount(text)
	}
	for index := 0; ; index++ {
		metered.bytes = 0
		start := decoder.InputOffset()
		var source json.RawMessage
		err := decoder.Decode(&source)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			yield(&Document{Index: index, Line: line, Problem: jsonProblem(pending.Bytes(), line, err)})
			return
		}
		advance(pending.Next(int(decoder.InputOffset()-start) - len(source)))
		if !yieldWithinLimit(&Document{Index: index, Line: line, column: column, Source: source, isJSON: true}, yield) {
			return
		}
		advance(pending.Next(len(source)))
	}
}

func yieldWithinLimit(document *Document, yield func(*Document) bool) bool {
	if document.Index < MaxDocuments {
		return yield(document)
	}
	document.Problem = pastLimit(document.Line, "the file has more than %d documents", MaxDocuments)
	yield(document)
	return false
}

// jsonProblem explains err, which came from decoding text that starts at the given line.
func jsonProblem(text []byte, line int, err error) *Problem {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return unreadable(line, err)
	}
	// A stream decoder's offsets leave out white space; a second pass gives the true one.
	if errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		line += lineBreaks(text[:max(syntax.Offset-1, 0)])
	}
	return &Problem{Line: line, Message: "invalid JSON: " + err.Error(), Remedy: "Correct the JSON at this line."}
}

func unreadable(line int, err error) *Problem {
	if errors.Is(err, errDocumentSize) {
		return pastLimit(line, "%v", err)
	}
	return &Problem{Line: line, Message: "cannot read the file: " + err.Error(), Remedy: "Make the file readable."}
}
