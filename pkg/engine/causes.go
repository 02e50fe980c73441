package engine

import (
	"cmp"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// spot is a field of a document.
type spot struct {
	file     string
	document int
	field    finding.Path
}

func spotOf(found *finding.Finding, field finding.Path) spot {
	return spot{found.File, found.Document, field}
}

// dropConsequences keeps one finding for one cause. A value that does not decode, say, is left out of
// the object, and other rules then miss it.
func dropConsequences(findings []*finding.Finding) []*finding.Finding {
	causes := map[spot]*finding.Finding{}
	for _, found := range findings {
		if found.Explains != nil && causes[spotOf(found, *found.Explains)] == nil {
			causes[spotOf(found, *found.Explains)] = found
		}
	}
	if len(causes) == 0 {
		return findings
	}
	causeOf := func(found *finding.Finding) *finding.Finding {
		cause := causes[spotOf(found, "")]
		if cause == nil {
			for field := range found.Field.Ancestors() {
				cause = cmp.Or(causes[spotOf(found, field)], cause)
			}
		}
		return cause
	}
	for _, found := range findings {
		if cause := causeOf(found); cause != nil && found.Impact.Graver(cause.Impact) {
			cause.As(found.Impact).Message += ", so " + found.Message
		}
	}
	return slices.DeleteFunc(findings, func(found *finding.Finding) bool {
		cause := causeOf(found)
		return cause != nil && cause != found && cause.Severity == finding.Error
	})
}

// dropFallbacks removes the findings of general rules where a particular one has an error.
func (e *Engine) dropFallbacks(findings []*finding.Finding) []*finding.Finding {
	covered := map[spot]finding.Impact{}
	for _, found := range findings {
		if found.Severity != finding.Error || e.byID[found.Rule].Fallback {
			continue
		}
		for field := range found.Field.Ancestors() {
			if gravest, known := covered[spotOf(found, field)]; !known || found.Impact.Graver(gravest) {
				covered[spotOf(found, field)] = found.Impact
			}
		}
	}
	return slices.DeleteFunc(findings, func(found *finding.Finding) bool {
		other, known := covered[spotOf(found, found.Field)]
		return known && e.byID[found.Rule].Fallback && !found.Impact.Graver(other)
	})
}
