package csv

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/unowned-crd",
		Impact:  finding.Publish,
		Summary: "The bundle ships a CRD that the CSV does not own.",
		Why:     "OLM installs it, but operator-sdk refuses the bundle, and no other operator can depend on the API.",
		Remedy:  "List the CRD under spec.customresourcedefinitions.owned, or remove it.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for _, definition := range p.Bundle.CRDs {
				// An entry with the right kind and a wrong name has its own finding.
				misnamed := slices.ContainsFunc(csv.Spec.CustomResourceDefinitions.Owned, func(entry v1alpha1.CRDDescription) bool {
					return entry.Kind == definition.Spec.Names.Kind && p.Bundle.CRD(entry.Name) == nil
				})
				if !csv.Owns(definition.Name) && !misnamed {
					p.Reportf(definition.At("metadata.name"), "the CSV does not own CRD %s", definition.Name).See(csv.At(bundle.OwnedCRDsField), "the owned CRDs")
				}
			}
		}),
	})
}
