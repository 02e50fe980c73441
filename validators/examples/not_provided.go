package examples

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "examples/not-provided",
		Impact:  finding.Publish,
		Summary: "An example is of an API that the CSV does not own.",
		Why:     "operator-sdk refuses the bundle.",
		Remedy:  "List the API under the CSV's owned CRDs, or correct the example's apiVersion and kind.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			owned := csv.OwnedAPIs()
			for _, example := range p.Bundle.Examples().Objects {
				provided := slices.ContainsFunc(owned, func(api bundle.API) bool { return api.GroupVersionKind == example.GroupVersionKind() })
				if example.Kind != "" && !provided && !hasFaultyEntry(p.Bundle, example) {
					p.Reportf(example.At("apiVersion"), "the CSV does not own %s %s, of which this is an example", example.APIVersion, example.Kind)
				}
			}
		}),
	})
}

// hasFaultyEntry reports whether the CSV owns the example's kind under a name or version that no CRD has.
// That has its own finding, and mending it mends this.
func hasFaultyEntry(b *bundle.Bundle, example *manifest.Object) bool {
	return b.Form != bundle.Described && slices.ContainsFunc(b.CSV.Spec.CustomResourceDefinitions.Owned, func(owned v1alpha1.CRDDescription) bool {
		definition := b.CRD(owned.Name)
		if owned.Kind != example.Kind || definition == nil {
			return owned.Kind == example.Kind && !b.Incomplete()
		}
		version, _ := definition.Version(owned.Version)
		return version == nil
	})
}
