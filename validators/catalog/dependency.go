package catalog

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/dependency",
		Impact:  finding.Advice,
		Summary: "Nothing in the catalog satisfies a bundle's dependency.",
		Why:     "OLM v0 cannot resolve the Subscription, unless another catalog on the cluster provides it.",
		Remedy:  "Add a bundle that provides it to the catalog, or correct the dependency.",
		Check:   rule.OnCatalog(checkDependencies),
	})
}

func checkDependencies(p *rule.Pass, own *catalog.Package, lookUp rule.LookUp) {
	// A package's versions mostly repeat the same few requirements.
	met := map[catalog.Requirement]bool{}
	for _, release := range own.Releases {
		reported := map[catalog.Requirement]bool{}
		for _, required := range release.Requires {
			at := release.Within(required.At)
			required.At = finding.Location{}
			if _, known := met[required]; !known {
				met[required] = own.Satisfies(required) ||
					slices.ContainsFunc(lookUp(required.Package), func(other *catalog.Package) bool { return other.Satisfies(required) })
			}
			// A malformed range has its own finding.
			if met[required] || reported[required] || required.Package != "" && catalog.RangeFault(required.Range) != "" {
				continue
			}
			reported[required] = true
			if required.Package != "" {
				p.Reportf(at, "%s requires package %s in the range %q, which the catalog does not have", release.Name, required.Package, required.Range)
			} else {
				p.Reportf(at, "%s requires %s %s, which no bundle in the catalog provides", release.Name, required.API.GroupVersion(), required.API.Kind)
			}
		}
	}
}
