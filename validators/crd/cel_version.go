package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/cel-version",
		Impact:  finding.Install,
		Summary: "A CEL function or syntax is newer than the target, or than the bundle's minKubeVersion.",
		Why:     "An API server offers new CRDs only the CEL of the release before it, and refuses a CRD that uses more. With no minimum declared this is a warning.",
		Remedy:  "Raise spec.minKubeVersion, or rewrite the rule.",
		Check:   rule.OnCRD(checkCELVersion),
	})
}

func checkCELVersion(p *rule.Pass, definition *crd.CRD) {
	minimum := p.Bundle.MinKubeVersion()
	oldest := min(minimum, p.Target.Release)
	if p.Bundle.Form == bundle.Plain {
		oldest = p.Target.Release
	}
	// One finding for each release is enough to act on, however many rules need it.
	needs := slices.Clone(definition.Needs(oldest))
	slices.SortStableFunc(needs, func(a, b crd.Need) int { return cmp.Compare(b.Since, a.Since) })
	for i, need := range needs {
		if minimum == 0 && i > 0 && need.Since <= p.Target.Release {
			break
		}
		found := p.Reportf(definition.At(need.Field), "the expression needs Kubernetes %s", need.Since).
			Helpf("Set spec.minKubeVersion to %s.0 or later, or rewrite the expression%s.", need.Since, escapeHint(need.Cause))
		switch {
		case need.Since > p.Target.Release && p.Target.Release >= crd.FirstWithCEL:
			found.Message += fmt.Sprintf(", but the target is %s", p.Target)
		case minimum == 0:
			found.As(finding.Advice).Message += ", and the bundle declares no minKubeVersion"
		default:
			found.Message += fmt.Sprintf(", but minKubeVersion is %s", minimum)
			// It does install on the release that was asked about; its claim is what is false.
			if p.Target.Given {
				found.As(finding.Publish)
			}
		}
		found.Message += ": before that, " + crd.Diagnosis(need.Cause)
	}
}

// escapeHint names the old spelling of a field that is a reserved word.
func escapeHint(cause string) string {
	_, rest, undefined := strings.Cut(cause, "undefined field '")
	if word, _, _ := strings.Cut(rest, "'"); undefined {
		return fmt.Sprintf(" with __%s__ for %[1]s", word)
	}
	return ""
}
