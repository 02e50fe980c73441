package catalog

import (
	"cmp"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/duplicate-version",
		Impact:  finding.Publish,
		Summary: "Two bundle folders of a package have the same CSV name or version.",
		Why:     "A catalog can hold each only once.",
		Remedy:  "Give each bundle its own name and version.",
		Check: rule.OnPackage(func(p *rule.Pass, pkg *catalog.Package) {
			if pkg.Listing != nil {
				return
			}
			byVersion := map[string]*catalog.Release{}
			for _, release := range pkg.Releases {
				named, versioned := pkg.Release(release.Name), cmp.Or(byVersion[release.Version], release)
				switch {
				case release.Name == "":
					continue
				case named != release:
					p.Reportf(release.At("metadata.name"), "%s is also the name of the bundle in %s", release.Name, named.Folder).As(ifPublished(pkg))
				case versioned != release:
					p.Reportf(release.At("spec.version"), "%s is also the version of the bundle in %s", release.Version, versioned.Folder).As(ifPublished(pkg))
				}
				byVersion[release.Version] = versioned
			}
		}),
	})
}
