// Package words helps to word messages.
package words

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word most resembles, or "" if none is near.
func Closest(word string, candidates []string) string {
	best, bestDistance := "", max(2, len(word)/4)+1
	for _, candidate := range candidates {
		if len(word) > 2*len(candidate) {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && best != "" && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// Hint returns a clause to append to a message, or "" if no candidate is near.
func Hint(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}
