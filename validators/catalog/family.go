// Package catalog holds the rules about a package's upgrade graph and its entries in a catalog.
package catalog

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// onGraph checks each channel of a package whose graph is in the catalog being audited.
func onGraph(check func(*rule.Pass, *catalog.Package, *catalog.Channel)) rule.Check {
	return rule.OnPackage(func(p *rule.Pass, pkg *catalog.Package) {
		if pkg.Mode == catalog.Elsewhere {
			p.Skipf("the package's graph is kept in a file-based catalog; audit that")
			return
		}
		for _, channel := range pkg.Channels {
			check(p, pkg, channel)
		}
	})
}

// onListing checks a package of a file-based catalog.
func onListing(check func(*rule.Pass, *catalog.Package)) rule.Check {
	return rule.OnPackage(func(p *rule.Pass, pkg *catalog.Package) {
		if pkg.Listing != nil {
			check(p, pkg)
		}
	})
}

// ifPublished is the impact of a fault that matters once bundles form a catalog. A folder without a
// ci.yaml may be just a collection.
func ifPublished(pkg *catalog.Package) finding.Impact {
	if pkg.Listing == nil && pkg.CI == nil {
		return finding.Advice
	}
	return finding.Publish
}

// hasUnreadBundle reports whether some bundle of a tree has no CSV, which leaves a hole in the graph.
func hasUnreadBundle(p *rule.Pass, pkg *catalog.Package) bool {
	unread := slices.ContainsFunc(pkg.Releases, func(release *catalog.Release) bool { return release.Name == "" })
	if unread {
		p.Skipf("a bundle of the package has no readable CSV")
	}
	return unread
}
