package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/crd-validation",
		Impact:   finding.Publish,
		Summary:  "A top-level field of an example's spec or status is not in the CRD's schema.",
		Why:      "Scorecard's olm-crds-have-validation fails, even where the schema preserves unknown fields.",
		Remedy:   "Declare the field in the CRD, or remove it from the example.",
		Profiles: operatorHub,
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			for _, example := range p.Bundle.Examples().Objects {
				definition := p.Bundle.DefinitionOf(example)
				for _, part := range []finding.Path{"spec", "status"} {
					for _, key := range keysOf(example, part) {
						if definition == nil {
							break
						}
						if parent, exact := definition.NodeAt(example.GroupVersionKind().Version, part); parent != nil && (!exact || parent.Property(key) == nil) {
							at := example.At(part.Key(key))
							p.Reportf(at, "the schema of %s does not declare %s", example.Kind, part.Key(key)).Explaining(at)
						}
					}
				}
			}
		}),
	})
}
