package sdk

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/v1beta1-crd",
		Impact:  finding.Publish,
		Summary: "A v1beta1 CRD breaks a rule of v1.",
		Why:     "operator-sdk holds every CRD to v1's rules: preserveUnknownFields must be false, which is not v1beta1's default, and a k8s.io group needs an approval annotation.",
		Remedy:  "Write the CRD as apiextensions.k8s.io/v1.",
		Check: rule.OnCRD(func(p *rule.Pass, definition *crd.CRD) {
			if p.Bundle.Form == bundle.Plain {
				return
			}
			for _, err := range definition.Errors(crd.SDKOnly) {
				p.Reportf(definition.At(kube.FieldOf(err)), "operator-sdk refuses CRD %s: %s: %s", definition.Name, err.Field, kube.Describe(err))
			}
		}),
		Fallback: true,
	})
}
