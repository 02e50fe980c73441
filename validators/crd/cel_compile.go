package crd

import (
	"cmp"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/cel-compile",
		Impact:  finding.Install,
		Summary: "A CEL rule or message expression does not compile, or uses oldSelf where it cannot.",
		Why:     "The API server compiles each rule against the schema when the CRD is created, and refuses the CRD if one fails.",
		Remedy:  "Correct the expression. `self` has only the fields that the schema declares at this place.",
		Check:   rule.OnCRD(checkCompile),
	})
}

func checkCompile(p *rule.Pass, definition *crd.CRD) {
	for _, err := range definition.Errors(crd.Rule) {
		found := p.Reportf(definition.At(kube.FieldOf(err)), "the API server refuses CRD %s: ", definition.Name)
		switch {
		case strings.Contains(err.Detail, "compilation failed"):
			found.Message += "the CEL expression does not compile: " + crd.Diagnosis(err.Detail)
		case strings.Contains(err.Detail, "uncorrelatable"):
			found.Helpf("Move the rule up to the list, or make the list x-kubernetes-list-type: map.").
				Message += "oldSelf cannot be used inside a list whose items have no keys"
		default:
			found.Message += kube.FieldOf(err).Last() + ": " + cmp.Or(err.Detail, kube.Describe(err))
		}
	}
}
