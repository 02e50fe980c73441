package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// tally returns the closing line: what was checked, for what, and how much was found.
func tally(report *finding.Report) string {
	noun := "bundle"
	var targets []string
	for i := range report.Results {
		result := &report.Results[i]
		if result.Kind == finding.KindManifests {
			noun = "input"
		}
		if result.Kubernetes != nil && !slices.Contains(targets, result.Kubernetes.Target) {
			targets = append(targets, result.Kubernetes.Target)
		}
	}
	summary := report.Summary
	line := words.Count(summary.Inputs, noun) + " checked"
	if len(targets) == 1 {
		line += " for Kubernetes " + targets[0]
	}
	line += ": " + words.Count(summary.Errors, "error") + ", " + words.Count(summary.Warnings, "warning")
	if summary.Suppressed > 0 {
		line += fmt.Sprintf(", %d suppressed", summary.Suppressed)
	}
	if skipped := skippedRules(report); skipped > 0 {
		line += ", " + words.Count(skipped, "rule") + " skipped"
	}
	if summary.Failures > 0 {
		line += ", " + words.Count(summary.Failures, "failure")
	}
	return line
}

func skippedRules(report *finding.Report) int {
	rules := map[string]bool{}
	for i := range report.Results {
		for _, skip := range report.Results[i].Skipped {
			rules[skip.Rule] = true
		}
	}
	return len(rules)
}

// skipLines says what was not checked, a line for each reason, the most frequent first.
func skipLines(report *finding.Report) []string {
	const mostLines = 12
	type reason struct {
		text   string
		rules  []string
		inputs map[int]bool
	}
	reasons := map[string]*reason{}
	for i := range report.Results {
		for _, skip := range report.Results[i].Skipped {
			if reasons[skip.Reason] == nil {
				reasons[skip.Reason] = &reason{text: skip.Reason, inputs: map[int]bool{}}
			}
			known := reasons[skip.Reason]
			if known.inputs[i] = true; !slices.Contains(known.rules, skip.Rule) {
				known.rules = append(known.rules, skip.Rule)
			}
		}
	}
	var lines []string
	for i, each := range slices.SortedFunc(maps.Values(reasons), func(a, b *reason) int {
		return cmp.Or(cmp.Compare(len(b.inputs), len(a.inputs)), cmp.Compare(a.text, b.text))
	}) {
		if i == mostLines {
			return append(lines, fmt.Sprintf("skipped for %s; --format json lists them all", words.Count(len(reasons)-i, "more reason")))
		}
		line := "skipped " + nameRules(each.rules)
		if len(report.Results) > 1 {
			line += " in " + words.Count(len(each.inputs), "input")
		}
		lines = append(lines, line+": "+each.text)
	}
	return lines
}

func nameRules(rules []string) string {
	family := finding.Family(rules[0])
	switch {
	case rules[0] == "*":
		return "the rules"
	case len(rules) <= 2:
		return words.List(rules)
	case slices.ContainsFunc(rules, func(id string) bool { return finding.Family(id) != family }):
		return words.Count(len(rules), "rule")
	default:
		return words.Count(len(rules), family+" rule")
	}
}

// readinessLine says whether OLM v1 would install the bundles, or returns "".
func readinessLine(report *finding.Report) string {
	var judged []*finding.Readiness
	ready := 0
	for i := range report.Results {
		if readiness := report.Results[i].OLMv1; readiness != nil {
			if judged = append(judged, readiness); readiness.Ready {
				ready++
			}
		}
	}
	switch {
	case len(judged) == 0:
		return ""
	case report.Summary.Inputs > 1:
		return fmt.Sprintf("OLM v1: %d of %d bundles are ready", ready, len(judged))
	case ready == 1:
		return "OLM v1: ready"
	default:
		return "OLM v1: not ready, because of " + words.List(judged[0].Blockers) + "; --olm v1 shows the findings"
	}
}

// fixLine says how many findings `bundlevet fix` can mend, or returns "".
func fixLine(report *finding.Report) string {
	safe, unsafe := 0, 0
	for _, each := range everyFinding(report) {
		if each.Fix != nil && each.Fix.Unsafe {
			unsafe++
		} else if each.Fix != nil {
			safe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf("%s can be fixed with `bundlevet fix`, and %d more with --unsafe", words.Count(safe, "finding"), unsafe)
	case safe > 0:
		return words.Count(safe, "finding") + " can be fixed with `bundlevet fix`"
	case unsafe > 0:
		return words.Count(unsafe, "finding") + " can be fixed with `bundlevet fix --unsafe`"
	default:
		return ""
	}
}
