package crd

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/invalid",
		Impact:  finding.Install,
		Summary: "The API server refuses a CRD's names, versions, columns or conversion.",
		Why:     "This is the API server's own validation of everything outside the schemas. A refused CRD fails the InstallPlan.",
		Remedy:  "Change the field as the message says.",
		Check: rule.OnCRD(func(p *rule.Pass, definition *crd.CRD) {
			errs := definition.Errors(crd.Header)
			// OLM v1 overwrites the conversion before it sends the CRD; v0 sends it as it is first.
			if csv := p.Bundle.CSV; len(errs) > 0 && csv != nil && p.OLM() == olm.V1 && csv.Converts(definition.Name) {
				errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return kube.FieldOf(err).Within("spec.conversion") })
			}
			p.RefusedManifest("CRD "+definition.Name, definition.Object, errs)
		}),
	})
}
