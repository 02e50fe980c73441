package examples

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "examples/unknown-field",
		Impact:  finding.Advice,
		Summary: "An example sets a field that its CRD lacks.",
		Why:     "The API server drops the field, and kubectl refuses the resource.",
		Remedy:  "Correct or remove the field in the example, or add it to the CRD.",
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			for _, example := range p.Bundle.AdmittedExamples() {
				p.UnknownFields(example)
			}
		}),
	})
}
