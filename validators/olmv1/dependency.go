package olmv1

import (
	"slices"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/dependency",
		Impact:  finding.Install,
		Summary: "The bundle depends on another package or API.",
		Why:     "OLM v1 resolves no dependencies, and refuses a bundle that declares any. Required CRDs and APIServices in the CSV count too.",
		Remedy:  "Remove the dependency, and have the operator report a missing API at run time.",
		OLM:     olm.V1,
		Check:   rule.OnDescription(checkDependencies),
	})
}

func checkDependencies(p *rule.Pass, csv *bundle.CSV) {
	refused := []string{property.TypePackageRequired, property.TypeGVKRequired, constraints.OLMConstraintType}
	for _, api := range csv.RequiredAPIs() {
		p.Reportf(csv.At(api.Field), "OLM v1 refuses a bundle that requires %s %s", api.GroupVersion(), api.Kind)
	}
	for _, dependency := range p.Bundle.Dependencies {
		// opm turns olm.package and olm.gvk here into their .required forms.
		if slices.Contains(refused, dependency.Type) || slices.Contains(refused, dependency.Type+".required") {
			p.Reportf(dependency.Entry.At("type"), "OLM v1 refuses a bundle with an %s dependency", dependency.Type)
		}
	}
	for _, declared := range p.Bundle.Properties {
		// A catalog repeats the CSV's required APIs as properties.
		repeated := p.Bundle.Form != bundle.Folder && declared.Type == property.TypeGVKRequired && len(csv.RequiredAPIs()) > 0
		if slices.Contains(refused, declared.Type) && !repeated {
			p.Reportf(declared.Entry.At("type"), "OLM v1 refuses a bundle with an %s property", declared.Type)
		}
	}
}
