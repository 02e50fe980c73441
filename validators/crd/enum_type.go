package crd

import (
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/enum-type",
		Impact:  finding.Advice,
		Summary: "A string field's enum holds a boolean or a number.",
		Why:     "Unquoted `on`, `no` and `1.10` are not strings in YAML. The API server accepts the CRD, but no resource can ever have that value.",
		Remedy:  "Put the value in quotes.",
		Check: rule.OnCRD(func(p *rule.Pass, definition *crd.CRD) {
			for _, path := range definition.UnquotedEnums() {
				p.Reportf(definition.At(path), "unquoted %s is not a string, so this string field can never take it", definition.Typed(path)).
					WithFix(finding.Fix{Action: finding.Quote})
			}
		}),
	})
}
