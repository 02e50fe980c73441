package fix

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// edit replaces a span of a file, and says what that should do to the parsed document.
type edit struct {
	finding.Finding
	start, end int
	text       string
	// steps lead to the map or list that changes, and last is the key or index in it.
	steps []string
	last  string
	// change makes the intended change to the entry's value. It is nil if the value stays as it is.
	change func(entries map[string]any, list []any)
}

// removed marks a list item until every edit has been made, so that indexes stay put.
type removed struct{}

// applyVerified makes as many of the edits as give the intended result together.
func applyVerified(file *manifest.File, edits []edit) ([]byte, []edit) {
	// Each try parses the file, so a file whose edits cannot all be made gets only so many in a round.
	const mostSingleTries = 64
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	var apart []edit
	for _, each := range edits {
		// Findings that reach one anchor through several aliases ask for the very same edit.
		if last := len(apart) - 1; last < 0 || each.start >= apart[last].end && each.start > apart[last].start || sameSpan(each, apart[last]) {
			apart = append(apart, each)
		}
	}
	if data, sound := apply(file, apart); sound || len(apart) == 0 {
		return data, apart
	}
	var accepted []edit
	var result []byte
	for start, tries := 0, 0; start < len(apart) && tries < mostSingleTries; tries++ {
		end := start + 1
		for end < len(apart) && sameSpan(apart[start], apart[end]) {
			end++
		}
		trial := slices.Concat(accepted, apart[start:end])
		if data, sound := apply(file, trial); sound {
			accepted, result = trial, data
		}
		start = end
	}
	return result, accepted
}

func sameSpan(a, b edit) bool { return a.start == b.start && a.end == b.end && a.text == b.text }

// apply makes the edits, and reports whether the result parses to the old value with just the intended changes.
func apply(file *manifest.File, edits []edit) ([]byte, bool) {
	if len(edits) == 0 {
		return nil, false
	}
	var data []byte
	copied := 0
	want := valuesOf(file)
	for i, each := range edits {
		if i == 0 || !sameSpan(each, edits[i-1]) {
			data = append(append(data, file.Data[copied:each.start]...), each.text...)
			copied = each.end
		}
		if each.change != nil {
			holder := descend(want[each.Document], each.steps)
			entries, _ := holder.(map[string]any)
			list, _ := holder.([]any)
			if entries == nil && list == nil {
				return nil, false
			}
			each.change(entries, list)
		}
	}
	data = append(data, file.Data[copied:]...)
	return data, reflect.DeepEqual(sweep(want), valuesOf(manifest.Parse(file.Name, data)))
}

// valuesOf returns each document's value. One that does not parse is its text, which must not change.
func valuesOf(file *manifest.File) []any {
	values := make([]any, len(file.Documents))
	for i, document := range file.Documents {
		if object := document.Object(file.Name); object != nil {
			values[i] = object.Value()
		} else if document.Problem != nil {
			values[i] = document.Source
		}
	}
	return values
}

func descend(value any, steps []string) any {
	for _, step := range steps {
		switch holder := value.(type) {
		case map[string]any:
			value = holder[step]
		case []any:
			// The steps were followed in this very document.
			index, _ := strconv.Atoi(step)
			value = holder[index]
		}
	}
	return value
}

func sweep(value any) any {
	switch holder := value.(type) {
	case map[string]any:
		for key := range holder {
			holder[key] = sweep(holder[key])
		}
	case []any:
		kept := make([]any, 0, len(holder))
		for _, item := range holder {
			if _, gone := item.(removed); !gone {
				kept = append(kept, sweep(item))
			}
		}
		return kept
	}
	return value
}

// setTo returns the change that gives the edit's entry a value.
func (e *edit) setTo(value any) func(map[string]any, []any) {
	last := e.last
	return func(entries map[string]any, list []any) {
		index, _ := strconv.Atoi(last)
		switch _, remove := value.(removed); {
		case entries == nil:
			list[index] = value
		case remove:
			delete(entries, last)
		default:
			entries[last] = value
		}
	}
}
