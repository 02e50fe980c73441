package manifest

import (
	"bytes"
	"strings"
)

// tooDeep reports whether well-formed JSON nests past MaxDepth.
func tooDeep(value []byte) bool {
	depth := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '"':
			i += quotedLength(value[i:]) - 1
		case '{', '[':
			if depth++; depth > MaxDepth {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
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
	depth := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '"':
			i += quotedLength(value[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']', ',', ':':
			if depth == 0 {
				return i
			}
			if value[i] == '}' || value[i] == ']' {
				depth--
			}
		}
	}
	return len(value)
}

// hasKey reports whether compact JSON is a map with the key, in any case, without decoding its values.
func hasKey(value []byte, key string) bool {
	for len(value) > 2 && (value[0] == '{' || value[0] == ',') {
		colon := 1 + quotedLength(value[1:])
		if strings.EqualFold(string(value[2:colon-1]), key) {
			return true
		}
		value = value[colon+1+ValueLength(value[colon+1:]):]
	}
	return false
}
