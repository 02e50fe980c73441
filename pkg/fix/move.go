package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// moveDocuments gives each of the findings' documents a file of its own, with its text as it is.
func moveDocuments(contents *bundle.Contents, e *editor, findings []finding.Finding) []finding.Finding {
	var moved []finding.Finding
	rest, want := slices.Clone(e.Data), valuesOf(e.File)
	texts := map[int][]byte{}
	// Cutting from the end leaves the earlier offsets as they are.
	slices.SortFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(b.Document, a.Document) })
	for _, found := range findings {
		index := found.Document
		if index == 0 || index >= len(e.Documents) {
			continue
		}
		cut, start, end := e.spanOf(index)
		if !reflect.DeepEqual(valuesOf(manifest.Parse("", e.Data[start:end])), want[index:index+1]) {
			continue
		}
		texts[index], moved = e.Data[start:end], append(moved, found)
		// A comment on the separator's line goes with the document.
		if bytes.Contains(e.Data[cut:start], []byte("#")) {
			texts[index] = e.Data[cut:end]
		}
		rest, want = slices.Delete(rest, cut, end), slices.Delete(want, index, index+1)
	}
	if len(moved) == 0 || !reflect.DeepEqual(valuesOf(manifest.Parse("", rest)), want) {
		return nil
	}
	slices.Reverse(moved)
	for _, found := range moved {
		contents.Set(freeName(contents, e.Name, found.Fix.Value), texts[found.Document])
	}
	contents.Set(e.Name, rest)
	return moved
}

// spanOf returns where a document's separator starts, where its text starts, and where that ends.
func (e *editor) spanOf(index int) (cut, start, end int) {
	separator := func(document *manifest.Document) int {
		if document.IsJSON() {
			return e.lines.Start(document.Line)
		}
		return e.lines.Start(document.Line - 1)
	}
	end = len(e.Data)
	if index+1 < len(e.Documents) {
		end = separator(e.Documents[index+1])
	}
	return separator(e.Documents[index]), min(e.lines.Start(e.Documents[index].Line), end), end
}

// freeName returns an unused name beside a file. The stem comes from the bundle, so only plain characters are kept.
func freeName(contents *bundle.Contents, beside, stem string) string {
	const longest = 200
	stem = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(stem))
	stem = strings.TrimLeft(stem[:min(len(stem), longest)], ".-")
	for attempt := 1; ; attempt++ {
		name := path.Join(path.Dir(beside), stem+".yaml")
		if attempt > 1 {
			name = path.Join(path.Dir(beside), fmt.Sprintf("%s_%d.yaml", stem, attempt))
		}
		if !slices.ContainsFunc(contents.Files, func(file bundle.RawFile) bool { return strings.EqualFold(file.Name, name) }) &&
			!slices.ContainsFunc(contents.Unread, func(unread bundle.Unread) bool { return strings.EqualFold(unread.Name, name) }) {
			return name
		}
	}
}
