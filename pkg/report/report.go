// Package report writes a report in each format, and merges saved ones. Whatever text a bundle holds
// stays text in all of them.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Options are what a format may need besides the report.
type Options struct {
	// Color allows terminal colours.
	Color bool
	// FailOn is the severity that fails the run: error, warning or never.
	FailOn string
	// Version is bundlevet's own.
	Version string
	// Rules describes the rules, by ID. A rule may be absent.
	Rules map[string]Rule
	// Locate turns a file's path into one relative to its repository. If it is nil, paths stay as they are.
	Locate func(path string) string
	// LinterChecks returns kube-linter's own description of its built-in checks, by name.
	LinterChecks func() (map[string]Rule, error)
}

// Rule describes a rule.
type Rule struct{ Summary, Why, Remedy string }

func (o Options) repositoryPath(name string) string {
	if o.Locate == nil {
		return name
	}
	return o.Locate(name)
}

// Writer writes a report in one format.
type Writer func(io.Writer, *finding.Report, Options) error

// Formats holds every format, by name.
var Formats = map[string]Writer{
	"text": Text, "json": JSON, "manifest-result": ManifestResults, "sarif": SARIF, "junit": JUnit,
	"github": GitHub, "markdown": Markdown, "html": HTML, "prometheus": Prometheus,
}

// Plain makes untrusted text safe for one line of a terminal or a CI log: control characters, line
// breaks and direction overrides are written as escapes, and no logging command can form.
func Plain(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) && !strings.Contains(text, "##") {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			safe.WriteByte(' ')
		case r == utf8.RuneError:
			safe.WriteRune(r)
		case isUnsafe(r):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
	}
	// GitHub and Azure runners act on these anywhere in a line.
	return strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(safe.String())
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == unicode.MaxASCII
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// place returns file:line:column, or as much of it as there is.
func place(file string, at finding.Location) string {
	if at.Line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, at.Line, at.Column)
}

// located is a finding with the result that holds it.
type located struct {
	*finding.Finding
	in *finding.Result
}

func (l located) file() string { return l.in.FilePath(l.Location) }

func everyFinding(report *finding.Report) []located {
	var all []located
	for i := range report.Results {
		for j := range report.Results[i].Findings {
			all = append(all, located{&report.Results[i].Findings[j], &report.Results[i]})
		}
	}
	return all
}

func errorsFirst(a, b located) int { return cmp.Compare(a.Severity, b.Severity) }

// headsFirst puts what users get today before older bundles.
func headsFirst(a, b located) int {
	isOld := func(l located) int {
		if l.in.Kind == finding.KindBundle && len(l.in.HeadOf) == 0 {
			return 1
		}
		return 0
	}
	return cmp.Compare(isOld(a), isOld(b))
}

// withDetail returns a finding's message with its related places and its remedy, a line each.
func (l located) withDetail(o Options) string {
	lines := []string{Plain(l.Message)}
	for _, related := range l.Related {
		lines = append(lines, Plain("See "+place(o.repositoryPath(l.in.RelatedPath(related)), related.Location)+": "+related.Message))
	}
	return strings.Join(append(lines, Plain("Help: "+l.Help)), "\n")
}

func describeFailure(failure finding.Failure) string {
	if failure.Rule == "" {
		return failure.Message
	}
	return failure.Message + " [" + failure.Rule + "]"
}
