package catalog

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:         "catalog/missing-predecessor",
		Impact:     finding.Advice,
		Summary:    "An entry replaces a bundle that the package lacks, although it has older ones.",
		Why:        "The edge leads nowhere, which is usually a typing slip. The oldest entry of a channel may replace a bundle that has been pruned.",
		Remedy:     "Correct the name, or add the bundle.",
		EnforcedBy: []rule.Profile{rule.OperatorHub},
		Check: onGraph(func(p *rule.Pass, pkg *catalog.Package, channel *catalog.Channel) {
			if len(channel.Entries) == 0 || hasUnreadBundle(p, pkg) {
				return
			}
			oldest := slices.MinFunc(channel.Entries, func(a, b *catalog.Entry) int { return pkg.VersionOf(a.Name).Compare(pkg.VersionOf(b.Name)) })
			for _, entry := range channel.Entries {
				if entry != oldest && entry.Replaces != "" && pkg.Release(entry.Replaces) == nil {
					p.Reportf(entry.ReplacesAt, "%s replaces %s, which the package does not have", entry.Name, entry.Replaces)
				}
			}
		}),
	})
}
