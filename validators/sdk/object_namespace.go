package sdk

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/object-namespace",
		Impact:  finding.Publish,
		Summary: "A manifest has a namespace.",
		Why:     "OLM replaces it with the install namespace, and operator-sdk refuses the bundle.",
		Remedy:  "Remove metadata.namespace.",
		Check: rule.OnBundle(func(p *rule.Pass, b *bundle.Bundle) {
			for _, object := range b.Objects {
				if object.Namespace != "" {
					p.Reportf(object.At("metadata.namespace"), "operator-sdk refuses the namespace on %s %s", object.Kind, object.Name)
				}
			}
		}),
	})
}
