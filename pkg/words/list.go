package words

import (
	"fmt"
	"strconv"
	"strings"
)

// List joins items as "a, b and c". Past five it counts the rest.
func List[T ~string](items []T) string {
	const most = 5
	texts := make([]string, min(len(items), most+1))
	for i := range texts {
		texts[i] = string(items[i])
	}
	if len(items) > most+1 {
		texts[most] = fmt.Sprintf("%d more", len(items)-most)
	}
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	return strings.Join(texts[:len(texts)-1], ", ") + " and " + texts[len(texts)-1]
}

// Count returns a number with its noun, as in "1 error" and "2 errors".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}
