package catalog

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/skip-range",
		Impact:  finding.Publish,
		Summary: "A channel entry's skipRange cannot be parsed, covers its own bundle, or covers nothing.",
		Why:     "opm refuses a malformed range. One that covers its own version, or none of the package's older ones, is a warning.",
		Remedy:  "Write the range with full versions and no v, such as \">=1.0.0 <1.2.0\", ending below the entry's version.",
		Check: onGraph(func(p *rule.Pass, pkg *catalog.Package, channel *catalog.Channel) {
			for _, entry := range channel.Entries {
				own := pkg.Release(entry.Name)
				if own == nil || entry.SkipRange == "" {
					continue
				}
				// In a tree the range is the CSV's, and is checked with the bundle.
				if pkg.Mode == catalog.Declared {
					p.SkipRange(entry.RangeAt, entry.SkipRange, own.SemVer)
				}
				covers, err := catalog.ParseRange(entry.SkipRange)
				// Without an edge of another kind, the range is all that leads to the entry.
				if err == nil && entry.Replaces == "" && len(entry.Skips) == 0 && own != pkg.Releases[0] &&
					!slices.ContainsFunc(pkg.Releases, func(release *catalog.Release) bool { return covers(release.SemVer) }) {
					p.Reportf(entry.RangeAt, "the skip range %q covers none of the package's versions", entry.SkipRange).As(finding.Advice)
				}
			}
		}),
	})
}
