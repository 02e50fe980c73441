package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/null-value",
		Impact:  finding.Advice,
		Summary: "A list item is null, or null stands where a list or map belongs.",
		Why:     "A null item becomes an empty entry, and a null list or map is taken as absent. Both usually mean wrong indentation, or a template that produced nothing.",
		Remedy:  "Fill the value in, or remove it.",
		Check:   rule.OnInput(checkNulls),
	})
}

func checkNulls(p *rule.Pass, _ *bundle.Bundle) {
	eachMismatch(p, func(object *manifest.Object, mismatch manifest.Mismatch) {
		if mismatch.Kind != manifest.NullItem && mismatch.Kind != manifest.NullCollection || mismatch.Field.Within("status") {
			return
		}
		at := object.At(mismatch.Field)
		found := p.Reportf(at, "%s", object.Explain(mismatch)).WithFix(finding.Fix{Action: finding.Remove})
		if mismatch.Kind == manifest.NullItem {
			found.Explaining(at)
		}
	})
}
