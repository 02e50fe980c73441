package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// Terminal styles.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "36"
)

// terminal writes lines, and keeps the first error.
type terminal struct {
	*bufio.Writer
	color bool
}

func (t terminal) linef(format string, args ...any) {
	// The writer keeps its error for Flush.
	_, _ = fmt.Fprintf(t, format+"\n", args...)
}

// paint makes text safe, and styles it.
func (t terminal) paint(style, text string) string {
	if !t.color {
		return Plain(text)
	}
	return "\x1b[" + style + "m" + Plain(text) + "\x1b[0m"
}

func styleOf(severity finding.Severity) string {
	if severity == finding.Error {
		return red
	}
	return yellow
}

// lineStart keeps a path from starting a line as a workflow command does.
func lineStart(name string) string {
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		return "./" + name
	}
	return name
}

// Text writes findings as a compiler does, then a tally. An audit's are grouped by rule.
func Text(w io.Writer, report *finding.Report, o Options) error {
	t := terminal{bufio.NewWriter(w), o.Color}
	if report.Catalog != "" {
		t.byRule(report, o)
	} else {
		for _, each := range everyFinding(report) {
			t.headline(each)
			t.detail(each)
			t.linef("")
		}
	}
	for i := range report.Results {
		for _, failure := range report.Results[i].Failures {
			t.linef("%s: %s: %s", t.paint(bold, lineStart(report.Results[i].Path)), t.paint(red, "failure"), Plain(describeFailure(failure)))
		}
	}
	for _, line := range skipLines(report) {
		t.linef("%s", t.paint(dim, line))
	}
	for _, line := range []string{readinessLine(report), fixLine(report)} {
		if line != "" {
			t.linef("%s", Plain(line))
		}
	}
	t.linef("%s", t.paint(bold, tally(report)))
	return t.Flush()
}

func (t terminal) headline(each located) {
	t.linef("%s: %s: %s %s", t.paint(bold, place(lineStart(each.file()), each.Location)), t.paint(styleOf(each.Severity), string(each.Severity)),
		Plain(each.Message), t.paint(dim, "["+each.Rule+"]"))
}

func (t terminal) detail(each located) {
	t.excerpt(each.Location, styleOf(each.Severity))
	for _, related := range each.Related {
		t.linef("  %s %s: %s", t.paint(cyan, "see:"), Plain(place(each.in.RelatedPath(related), related.Location)), Plain(related.Message))
		t.excerpt(related.Location, cyan)
	}
	t.linef("  %s %s", t.paint(cyan, "help:"), Plain(each.Help))
}

func (t terminal) excerpt(at finding.Location, style string) {
	if strings.TrimSpace(at.Excerpt) == "" {
		return
	}
	characters := []rune(at.Excerpt)
	start := min(max(at.Column-1-at.ExcerptOffset, 0), len(characters))
	// Deep indentation says nothing, and would push the text off the screen.
	indent := min(start, len(characters)-utf8.RuneCountInString(strings.TrimLeft(at.Excerpt, " ")))
	width := max(min(at.EndColumn-at.Column, len(characters)-start), 1)
	t.linef("%s %s", t.paint(dim, fmt.Sprintf("%6d |", at.Line)), Plain(string(characters[indent:])))
	t.linef("%s %s%s", t.paint(dim, "       |"), strings.Repeat(" ", utf8.RuneCountInString(Plain(string(characters[indent:start])))), t.paint(style, strings.Repeat("^", width)))
}

// byRule lists every error, and the first warnings of each rule. Each rule's first finding is shown in full.
func (t terminal) byRule(report *finding.Report, o Options) {
	const mostWarnings = 10
	for _, group := range groupByRule(report) {
		first, inputs := group[0], map[*finding.Result]bool{}
		for _, each := range group {
			inputs[each.in] = true
		}
		t.linef("%s: %s in %s. %s", t.paint(styleOf(first.Severity), first.Rule), words.Count(len(group), "finding"), words.Count(len(inputs), "input"), Plain(o.Rules[first.Rule].Summary))
		warnings := 0
		for i, each := range group {
			if each.Severity == finding.Warning {
				if warnings++; warnings > mostWarnings {
					continue
				}
			}
			if each.in.Kind == finding.KindBundle && (len(each.in.HeadOf) > 0 || !strings.Contains(each.file(), each.in.Version)) {
				labelled := *each.Finding
				labelled.Message += " (" + describeRelease(each.in) + ")"
				each.Finding = &labelled
			}
			if t.headline(each); i == 0 {
				t.detail(each)
			}
		}
		if warnings > mostWarnings {
			t.linef("%s", t.paint(dim, fmt.Sprintf("and %s; --format html or json lists them all", words.Count(warnings-mostWarnings, "more warning"))))
		}
		t.linef("")
	}
}

func describeRelease(result *finding.Result) string {
	if len(result.HeadOf) == 0 {
		return result.Name
	}
	return result.Name + ", head of " + words.List(result.HeadOf)
}

// groupByRule puts rules with errors first. Within a rule, channel heads come first.
func groupByRule(report *finding.Report) [][]located {
	byRule := map[string][]located{}
	for _, each := range everyFinding(report) {
		byRule[each.Rule] = append(byRule[each.Rule], each)
	}
	gravest := map[string]finding.Severity{}
	for id, group := range byRule {
		slices.SortStableFunc(group, func(a, b located) int { return cmp.Or(headsFirst(a, b), errorsFirst(a, b)) })
		gravest[id] = slices.MinFunc(group, errorsFirst).Severity
	}
	return slices.SortedFunc(maps.Values(byRule), func(a, b []located) int {
		return cmp.Or(cmp.Compare(gravest[a[0].Rule], gravest[b[0].Rule]), cmp.Compare(a[0].Rule, b[0].Rule))
	})
}
