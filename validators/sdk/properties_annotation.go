package sdk

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "sdk/properties-annotation",
		Impact:   finding.Advice,
		Summary:  "Properties are in the CSV's olm.properties annotation.",
		Why:      "operator-sdk prefers them in metadata/properties.yaml, where they are not a string of JSON.",
		Remedy:   "Move them to metadata/properties.yaml.",
		Fallback: true,
		Check: rule.OnLayout(func(p *rule.Pass, b *bundle.Bundle) {
			if b.CSV != nil && b.PropertiesErr == nil && b.CSV.Annotations[bundle.PropertiesAnnotation] != "" {
				p.Reportf(b.CSV.Annotation(bundle.PropertiesAnnotation), "properties are in an annotation, not in %s", bundle.PropertiesFile).ShownBySDK = true
			}
		}),
	})
}
