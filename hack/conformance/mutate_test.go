//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// slot is a place in an object, with the ways to change it.
type slot struct {
	path  finding.Path
	value any
	set   func(any)
	drop  func()
}

func slotsOf(value any, path finding.Path, set func(any)) []slot {
	var slots []slot
	add := func(child slot) { slots = append(append(slots, child), slotsOf(child.value, child.path, child.set)...) }
	switch parent := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(parent)) {
			// The type and the namespace choose the URL.
			if at := path.Key(key); at != "apiVersion" && at != "kind" && at != "metadata.namespace" {
				add(slot{at, parent[key], func(v any) { parent[key] = v }, func() { delete(parent, key) }})
			}
		}
	case []any:
		for i := range parent {
			add(slot{path.Index(i), parent[i], func(v any) { parent[i] = v }, func() { set(slices.Delete(parent, i, i+1)) }})
		}
	}
	return slots
}

var (
	oddTexts   = []any{"", "Not Valid", "a_b", "UPPER", "-a", "a.b", "a/b", "../a", "/", "*", "0", "80", "1.5", "-1", "150%", "10Mb", "é", " a", strings.Repeat("a", 64), strings.Repeat("a", 254)}
	oddNumbers = []any{0, -1, 1, 2, 31, 101, 65536, 1 << 31, 1.5}
	oddShapes  = []any{nil, true, 7, "text", []any{}, map[string]any{}, []any{nil}, []any{"text"}}
)

// mutate makes one change to an object, and says what it was.
func mutate(random *rand.Rand, object map[string]any) string {
	slots := slotsOf(object, "", nil)
	chosen, other := slots[random.IntN(len(slots))], slots[random.IntN(len(slots))]
	pick := func(values []any) any { return values[random.IntN(len(values))] }
	replacement := pick(oddShapes)
	switch roll := random.IntN(10); {
	case roll < 2:
		chosen.drop()
		return fmt.Sprintf("%s deleted", chosen.path)
	case roll < 9:
		switch value := chosen.value.(type) {
		case string:
			if _, isText := other.value.(string); isText && roll < 4 {
				replacement = other.value
			} else {
				replacement = pick(oddTexts)
			}
		case int64:
			replacement = pick(oddNumbers)
		case bool:
			replacement = !value
		case []any:
			replacement = slices.Concat(value, value[:min(len(value), 1)])
		case map[string]any:
			key := pick(oddTexts).(string)
			value[key] = "text"
			return fmt.Sprintf("%s gains the key %.20q", chosen.path, key)
		}
	}
	chosen.set(replacement)
	return fmt.Sprintf("%s set to %.40q", chosen.path, fmt.Sprint(replacement))
}
