package manifest

import (
	"bytes"
	"sort"
	"unicode/utf8"
)

// lineIndex converts between byte offsets and the lines and character columns that editors show.
type lineIndex struct {
	source []byte
	starts []int
	// last is the most recent answer of position. Going on from it keeps a very long line linear.
	last struct{ offset, line, column int }
}

func newLineIndex(source []byte) *lineIndex {
	index := &lineIndex{source: source, starts: make([]int, 1, bytes.Count(source, []byte("\n"))+1)}
	if bytes.HasPrefix(source, []byte("\ufeff")) {
		index.starts[0] = len("\ufeff")
	}
	for i, b := range source {
		if b == '\n' || b == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			index.starts = append(index.starts, i+1)
		}
	}
	return index
}

// count returns the number of lines, not counting the nothing after a final line end.
func (l *lineIndex) count() int {
	if last := len(l.starts) - 1; last > 0 && l.starts[last] == len(l.source) {
		return last
	}
	return len(l.starts)
}

// start returns the offset of a line, or the end of the source for a line past it.
func (l *lineIndex) start(line int) int {
	if line > len(l.starts) {
		return len(l.source)
	}
	return l.starts[max(line, 1)-1]
}

// text returns a line without its line end.
func (l *lineIndex) text(line int) []byte {
	return bytes.TrimRight(l.source[l.start(line):l.start(line+1)], "\r\n")
}

func (l *lineIndex) position(offset int) (line, column int) {
	line = max(sort.SearchInts(l.starts, offset+1), 1)
	from, column := min(l.start(line), offset), 1
	if l.last.line == line && l.last.offset <= offset {
		from, column = l.last.offset, l.last.column
	}
	column += utf8.RuneCount(l.source[from:offset])
	l.last.offset, l.last.line, l.last.column = offset, line, column
	return line, column
}

func (l *lineIndex) offset(line, column int) int {
	return l.start(line) + skipCharacters(l.text(line), column-1)
}

// skipCharacters returns the length in bytes of the first count characters of text.
func skipCharacters(text []byte, count int) int {
	offset := 0
	for count > 0 && offset < len(text) {
		// A character takes at least a byte, so this never overshoots.
		end := min(offset+count, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		count -= utf8.RuneCount(text[offset:end])
		offset = end
	}
	return offset
}
