package examples

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "examples/invalid",
		Impact:  finding.Advice,
		Summary: "The API server would refuse an example.",
		Why:     "The console offers each example as the starting point for a new resource. It is defaulted, then held to the CRD's schema and CEL rules and to the rules for metadata.",
		Remedy:  "Change the example (in config/samples, for an operator-sdk project) to suit the CRD.",
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			for _, example := range p.Bundle.AdmittedExamples() {
				if example.CRD != nil {
					p.RefusedResource(example)
				} else {
					p.Skipf("the bundle has no CRD for the example of %s", example.Kind)
				}
			}
		}),
	})
}
