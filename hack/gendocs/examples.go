package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/ruledoc"
)

// collectExamples takes each rule's first failing case and first passing case from its archive.
func collectExamples() (map[string]ruledoc.Example, error) {
	examples := map[string]ruledoc.Example{}
	for _, each := range bundlevet.Rules() {
		cases, err := fixture.ReadArchive(filepath.Join("testdata", "rules", each.ID+".txtar"))
		if err != nil {
			return nil, err
		}
		var example ruledoc.Example
		for _, c := range slices.Backward(cases) {
			if lines := strings.Split(c.Want, "\n"); strings.HasPrefix(c.Name, "bad") && len(lines) > 1 {
				example.Bad, example.Reported = inWords(c), strings.TrimSpace(lines[1])
			} else {
				example.Good = inWords(c)
			}
		}
		examples[each.ID] = example
	}
	return examples, nil
}

var fileNames = strings.NewReplacer("csv", "the CSV", "crd", "the CRD", "annotations", "annotations.yaml")

// inWords renders a case's script for a reader who has not seen the script's language.
func inWords(c fixture.Case) string {
	var lines []string
	for line := range strings.Lines(c.Script) {
		if words := lineInWords(strings.TrimSpace(line)); words != "" {
			lines = append(lines, words)
		}
	}
	for _, file := range c.Files {
		lines = append(lines, "add "+file.Name+":\n  "+strings.ReplaceAll(strings.TrimSpace(string(file.Data)), "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

func lineInWords(line string) string {
	verb, rest, _ := strings.Cut(line, " ")
	file, arguments, _ := strings.Cut(rest, " ")
	if short := path.Base(file); !strings.Contains(short, ".") {
		file = strings.TrimSuffix(file, short) + fileNames.Replace(short)
	}
	field, value, _ := strings.Cut(arguments, " ")
	for _, short := range fixture.ShortPaths {
		field = strings.Replace(field, short[0], short[1], 1)
	}
	return map[string]func() string{
		"":         func() string { return "" },
		"#":        func() string { return "" },
		"use":      func() string { return "" },
		"upgrade":  func() string { return "" },
		"flags":    func() string { return "with " + rest },
		"previous": func() string { return "in the previous version, " + lineInWords(rest) },
		"both":     func() string { return "in both versions, " + lineInWords(rest) },
		"set":      func() string { return fmt.Sprintf("in %s, set %s: %s", file, field, value) },
		"add":      func() string { return fmt.Sprintf("in %s, add to %s: %s", file, field, value) },
		"drop":     func() string { return fmt.Sprintf("in %s, delete %s", file, field) },
		"repeat":   func() string { return fmt.Sprintf("in %s, repeat %s", file, field) },
		"replace": func() string {
			return fmt.Sprintf("in %s, replace %s", file, strings.Replace(arguments, `" "`, `" with "`, 1))
		},
		"write":  func() string { return fmt.Sprintf("write %s: %s", file, arguments) },
		"remove": func() string { return "delete " + file },
		"rename": func() string { return fmt.Sprintf("rename %s to %s", file, arguments) },
		"link":   func() string { return fmt.Sprintf("link %s to %s", file, arguments) },
		"fill":   func() string { return fmt.Sprintf("add %s, with %s KiB that do not compress", file, arguments) },
	}[verb]()
}
