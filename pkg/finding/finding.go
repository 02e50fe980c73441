// Package finding defines what bundlevet reports: findings, their places, and the results that hold them.
package finding

import (
	"cmp"
	"fmt"
	"strings"
)

// Severity says whether a finding fails a run by default.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Reaches reports whether the severity fails a run under a --fail-on setting: error, warning or never.
func (s Severity) Reaches(failOn string) bool {
	return failOn == string(Warning) || failOn == string(Error) && s == Error
}

// Impact says what a fault breaks.
type Impact string

// The impacts, from the gravest down.
const (
	// Install: the API server or OLM refuses the input, never finishes, or silently drops part of it.
	Install Impact = "install"
	// Upgrade: the same, coming from a bundle that this one replaces.
	Upgrade Impact = "upgrade"
	// Publish: it installs, but a publishing tool, a profile or a policy refuses it.
	Publish Impact = "publish"
	// Advice: bad practice, or a failure that depends on the cluster.
	Advice Impact = "advice"
)

// Severity returns the default severity of a finding with this impact.
func (i Impact) Severity() Severity {
	if i == Advice {
		return Warning
	}
	return Error
}

// Graver reports whether i breaks more than other.
func (i Impact) Graver(other Impact) bool { return i.rank() > other.rank() }

func (i Impact) rank() int {
	switch i {
	case Install:
		return 3
	case Upgrade:
		return 2
	case Publish:
		return 1
	default:
		return 0
	}
}

// Location is a place in a user's file. A rule names the file and field; the engine adds the rest.
type Location struct {
	File string `json:"file"`
	// Line and Column count from 1, columns in characters. Line is 0 when the file itself is missing.
	Line   int `json:"line"`
	Column int `json:"column"`
	// EndColumn is one past the last character of the marked text.
	EndColumn int  `json:"endColumn,omitempty"`
	Field     Path `json:"field"`
	// Object is the object that holds the field, as Kind/name.
	Object    string `json:"object,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Container string `json:"container,omitempty"`
	// Excerpt is the source line, less ExcerptOffset characters at the start of a very long one.
	Excerpt       string `json:"excerpt,omitempty"`
	ExcerptOffset int    `json:"excerptOffset,omitempty"`
	// Document is the index of the YAML document in the file.
	Document int `json:"document,omitempty"`
	// OnKey marks the field's key rather than its value.
	OnKey bool `json:"-"`
}

// Child returns the location of a field below this one.
func (l Location) Child(path Path) Location {
	l.Field = l.Field.Join(path)
	return l
}

// Key returns the location of one key of the map at this location.
func (l Location) Key(key string) Location {
	l.Field = l.Field.Key(key)
	return l
}

// Index returns the location of one item of the list at this location.
func (l Location) Index(index int) Location {
	l.Field = l.Field.Index(index)
	return l
}

// Related is a second place that explains a finding, such as the old value of a changed field.
type Related struct {
	// Path is the input that holds the file, when that is not the finding's own.
	Path string `json:"path,omitempty"`
	Location
	Message string `json:"message"`
}

// Finding is one fault.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Impact   Impact   `json:"impact"`
	Location
	Message string    `json:"message"`
	Help    string    `json:"help"`
	Related []Related `json:"related,omitempty"`
	Fix     *Fix      `json:"fix,omitempty"`
	// From names the bundles from which an upgrade meets the fault. Of a skip range it names the newest.
	From []string `json:"from,omitempty"`
	// Fingerprint identifies the finding across edits that move lines or bump the version.
	Fingerprint string `json:"fingerprint,omitempty"`
	// ShownBySDK marks what operator-sdk's default validators print themselves.
	ShownBySDK bool `json:"shownBySDK,omitempty"`
	// Ignored marks a finding that an annotation in the input asks to hide.
	Ignored bool `json:"ignored,omitempty"`
	// Explains is a field in the same document whose other findings only follow from this one.
	Explains *Path `json:"-"`
}

// As changes the finding's impact, and its severity to match.
func (f *Finding) As(impact Impact) *Finding {
	f.Impact, f.Severity = impact, impact.Severity()
	return f
}

// Helpf replaces the rule's general remedy with one for this finding.
func (f *Finding) Helpf(format string, args ...any) *Finding {
	f.Help = fmt.Sprintf(format, args...)
	return f
}

// See adds a related place in the same input.
func (f *Finding) See(at Location, message string) *Finding {
	return f.SeeIn("", at, message)
}

// SeeIn adds a related place in another input.
func (f *Finding) SeeIn(path string, at Location, message string) *Finding {
	f.Related = append(f.Related, Related{Path: path, Location: at, Message: message})
	return f
}

// Explaining makes this the one finding for everything at or below a field, if it or any of those is an
// error. It takes on the gravest impact among them.
func (f *Finding) Explaining(at Location) *Finding {
	f.Explains = &at.Field
	return f
}

// WithFix attaches an edit that mends the fault.
func (f *Finding) WithFix(fix Fix) *Finding {
	f.Fix = &fix
	return f
}

// Compare orders findings by place, then by rule and text.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message),
	)
}

// Selects reports whether a selector, which is a rule ID, a family or "*", covers the rule.
func Selects(selector, ruleID string) bool {
	return selector == "*" || selector == ruleID || strings.TrimSuffix(selector, "/*") == Family(ruleID)
}

// Family returns the part of a rule ID before the slash.
func Family(ruleID string) string {
	family, _, _ := strings.Cut(ruleID, "/")
	return family
}
