// Package ruledoc describes rules, with examples taken from their tests.
package ruledoc

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// examplesJSON is written by hack/gendocs from the rules' test archives.
//
//go:embed examples.generated.json
var examplesJSON []byte

// Example is a change that breaks a rule, what is then reported, and a change that does not.
type Example struct {
	Bad      string `json:"bad"`
	Reported string `json:"reported"`
	Good     string `json:"good,omitempty"`
}

var examples = sync.OnceValue(func() map[string]Example {
	var byRule map[string]Example
	if err := json.Unmarshal(examplesJSON, &byRule); err != nil {
		panic(err)
	}
	return byRule
})

// Doc is everything that is said of a rule.
type Doc struct {
	ID       string           `json:"id"`
	Severity finding.Severity `json:"severity"`
	Impact   finding.Impact   `json:"impact"`
	// Runs says when the rule is on.
	Runs    string        `json:"runs"`
	Summary string        `json:"summary"`
	Why     string        `json:"why"`
	Remedy  string        `json:"remedy"`
	Options []rule.Option `json:"-"`
	Example Example       `json:"-"`
}

// Of describes a rule.
func Of(r rule.Rule) Doc {
	doc := Doc{ID: r.ID, Severity: r.Impact.Severity(), Impact: r.Impact, Runs: runs(&r), Summary: r.Summary, Why: r.Why, Remedy: r.Remedy, Example: examples()[r.ID]}
	if r.Options != nil {
		doc.Options = r.Options.List()
	}
	if len(r.EnforcedBy) > 0 && !slices.Equal(r.EnforcedBy, r.Profiles) {
		doc.Why += " Under the " + words.List(r.EnforcedBy) + " profile it is an error."
	}
	return doc
}

func runs(r *rule.Rule) string {
	switch {
	case r.OptIn:
		return "if enabled"
	case len(r.Profiles) > 0:
		return "profile " + strings.ReplaceAll(words.List(r.Profiles), " and ", " or ")
	case r.OLM != "":
		return "OLM " + string(r.OLM)
	default:
		return "always"
	}
}

// Text returns the description for a terminal.
func (d Doc) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s, impact %s; runs: %s)\n\n%s\n\n%s\n\nRemedy: %s\n", d.ID, d.Severity, d.Impact, d.Runs, d.Summary, d.Why, d.Remedy)
	for _, option := range d.Options {
		fmt.Fprintf(&text, "\nOption %s (default %s): %s\n", option.Name, option.Default, option.Description)
	}
	for _, part := range [][2]string{{"This change to a valid input", d.Example.Bad}, {"is reported as", d.Example.Reported}, {"This one is fine", d.Example.Good}} {
		if part[1] != "" {
			fmt.Fprintf(&text, "\n%s:\n    %s\n", part[0], strings.ReplaceAll(part[1], "\n", "\n    "))
		}
	}
	return text.String()
}
