package catalog

import (
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/load",
		Impact:  finding.Publish,
		Summary: "A file of the catalog cannot be loaded.",
		Why:     "opm reads every file that .indexignore does not exclude, and refuses the whole catalog if one is not a stream of entries. An unreadable ci.yaml leaves the package's graph mode unknown.",
		Remedy:  "Correct the file.",
		Check: rule.OnPackage(func(p *rule.Pass, pkg *catalog.Package) {
			if pkg.Listing != nil {
				for _, fault := range pkg.Listing.Faults {
					p.Reportf(fault.At, "%s", fault.Message).Helpf("%s", fault.Remedy)
				}
			}
			if pkg.CI != nil {
				for _, document := range pkg.CI.Documents {
					if problem := document.Problem; problem != nil {
						p.Reportf(problem.At(pkg.CI.Name), "%s", problem.Message).Helpf("%s", problem.Remedy)
					}
				}
			}
		}),
	})
}
