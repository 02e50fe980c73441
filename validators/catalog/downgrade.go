package catalog

import (
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "catalog/downgrade",
		Impact:   finding.Advice,
		Summary:  "An entry replaces or skips a higher version.",
		Why:      "OLM v0 follows the edge, and moves users down to the older release.",
		Remedy:   "Point the edge at an older version.",
		Fallback: true,
		Check: onGraph(func(p *rule.Pass, pkg *catalog.Package, channel *catalog.Channel) {
			for _, entry := range channel.Entries {
				for at, name := range entry.Links() {
					if own := pkg.Release(entry.Name); own != nil && pkg.VersionOf(name).GT(own.SemVer) {
						p.Reportf(at, "%s supersedes %s, whose version is higher: %s, against %s", entry.Name, name, pkg.VersionOf(name), own.SemVer)
					}
				}
			}
		}),
	})
}
