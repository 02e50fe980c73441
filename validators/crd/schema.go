package crd

import (
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/schema",
		Impact:  finding.Install,
		Summary: "The API server refuses a CRD's schema.",
		Why:     "Every version needs a structural schema, with defaults that it accepts, patterns that Go can compile, and sound list types. operator-sdk discards these errors.",
		Remedy:  "Change the schema as the message says. If it is generated, change the Go type or marker that it comes from.",
		Check: rule.OnCRD(func(p *rule.Pass, definition *crd.CRD) {
			if definition.Beta {
				p.Skipf("the schemas of v1beta1 CRDs are not checked")
			}
			p.RefusedManifest("CRD "+definition.Name, definition.Object, definition.Errors(crd.Structure))
		}),
	})
}
