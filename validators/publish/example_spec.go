package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:         "publish/example-spec",
		Impact:     finding.Advice,
		Summary:    "An example has no spec.",
		Why:        "Scorecard's basic-check-spec suggests one, and its olm-spec-descriptors test fails without it.",
		Remedy:     "Give the example a spec, even an empty one.",
		Profiles:   operatorHub,
		EnforcedBy: operatorHub,
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			for _, example := range p.Bundle.Examples().Objects {
				if _, isMap := example.Lookup("spec").(map[string]any); !isMap && example.Kind != "" {
					p.Reportf(example.At("spec"), "the example of %s has no spec", example.Kind)
				}
			}
		}),
	})
}
