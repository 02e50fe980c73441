package manifest

import (
	"bytes"
	"iter"
	"strings"
)

// measure returns the length of the value that well-formed JSON starts with, and how deeply it nests.
func measure(value []byte) (length, deepest int) {
	depth := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '"':
			i += quotedLength(value[i:]) - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth < 0 {
				return i, deepest
			}
		case ',':
			if depth == 0 {
				return i, deepest
			}
		}
	}
	return len(value), deepest
}

// tooDeep reports whether well-formed JSON nests past MaxDepth.
func tooDeep(value []byte) bool {
	_, deepest := measure(value)
	return deepest > MaxDepth
}

// quotedLength returns the length of the double-quoted string that text starts with, quotes included.
func quotedLength(text []byte) int {
	for end := 1; ; end++ {
		next := bytes.IndexByte(text[end:], '"')
		if next < 0 {
			return len(text)
		}
		end += next
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

// ValueLength returns the length of the value that compact, well-formed JSON starts with.
func ValueLength(value []byte) int {
	length, _ := measure(value)
	return length
}

// Entries yields the keys and values of a map in compact JSON, undecoded. Any other value has none.
func Entries(value []byte) iter.Seq2[string, []byte] {
	return func(yield func(key string, value []byte) bool) {
		for rest := value; len(rest) > 2 && (rest[0] == '{' || rest[0] == ','); {
			colon := 1 + quotedLength(rest[1:])
			end := colon + 1 + ValueLength(rest[colon+1:])
			if !yield(string(rest[2:colon-1]), rest[colon+1:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// hasKey reports whether compact JSON is a map with the key, in any case.
func hasKey(value []byte, key string) bool {
	for written := range Entries(value) {
		if strings.EqualFold(written, key) {
			return true
		}
	}
	return false
}
