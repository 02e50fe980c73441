package upgrade

import (
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "upgrade/schema-tightened",
		Impact:   finding.Advice,
		Summary:  "A CRD's schema accepts less than before.",
		Why:      "Existing resources that break the new schema fail the upgrade with OLM v0, or can no longer be edited. The values of a removed field are lost.",
		Remedy:   "Keep the old constraint for this version of the API, and tighten it in a new one.",
		OLM:      olm.V0,
		Fallback: true,
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			eachChangedCRD(p, up, func(old, updated *crd.CRD) { checkTightening(p, up, old, updated) })
		}),
	})
}

func checkTightening(p *rule.Pass, up *rule.Upgrade, old, updated *crd.CRD) {
	// Regenerating a CRD against new Kubernetes types can tighten hundreds of fields at once.
	const mostListed = 3
	for _, version := range updated.Spec.Versions {
		if !version.Served || !old.Serves(version.Name) {
			continue
		}
		found, err := objections(old.Root(version.Name), updated.Root(version.Name))
		if err != nil {
			p.Failf("comparing CRD %s: %v", updated.Name, err)
		}
		found = slices.DeleteFunc(found, func(o objection) bool { return !o.tightens() })
		for i, tightening := range found[:min(len(found), mostListed)] {
			reported := tightening.report(p, up, old, updated, updated.Spec.Names.Kind+" "+version.Name+" is tightened")
			if more := len(found) - mostListed; i == mostListed-1 && more > 0 {
				reported.Message += fmt.Sprintf(" (and %d more)", more)
			}
		}
	}
}

func (o objection) tightens() bool {
	switch {
	case o.Removed:
		return o.New.XPreserveUnknownFields == nil && o.New.Type == "object"
	case o.keyword == "x-kubernetes-validations":
		return slices.ContainsFunc(o.New.XValidations, func(added apiextensions.ValidationRule) bool {
			return !slices.ContainsFunc(o.Old.XValidations, func(known apiextensions.ValidationRule) bool { return known.Rule == added.Rule })
		})
	case o.keyword == "nullable":
		return o.now == ""
	case o.keyword == "pattern", o.keyword == "type":
		return o.now != ""
	default:
		return !o.unhandled && o.keyword != "default"
	}
}
