package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/coerced-key",
		Impact:  finding.Advice,
		Summary: "YAML turns an unquoted key into other text.",
		Why:     "Kubernetes reads YAML 1.1, in which the keys `on`, `y` and `4.10` become \"true\", \"true\" and \"4.1\".",
		Remedy:  "Put the key in quotes.",
		Check: rule.OnInput(func(p *rule.Pass, b *bundle.Bundle) {
			eachDocument(b, func(object *manifest.Object) {
				for _, key := range object.Document.CoercedKeys() {
					at := object.At(key.Field)
					at.OnKey = true
					p.Reportf(at, "the unquoted key %s is read as %q", key.Typed, key.Read).WithFix(finding.Fix{Action: finding.QuoteKey})
				}
			})
		}),
	})
}
