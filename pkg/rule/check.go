package rule

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/olm"
)

// Scope says what a check looks at.
type Scope int

// The scopes.
const (
	// InputScope is one bundle, or one set of plain manifests.
	InputScope Scope = iota
	// PackageScope is one package of a catalog.
	PackageScope
	// CatalogScope is one package, with the rest of its catalog at hand.
	CatalogScope
)

// Check is a rule's function, tied to what it looks at. The On functions make one.
type Check struct {
	scope Scope
	run   func(*Pass)
}

// Scope returns what the check looks at.
func (c Check) Scope() Scope { return c.scope }

// Reasons that a check does not run.
const (
	noCSV         = "the bundle has no readable CSV"
	onlyDescribed = "the catalog holds only olm.csv.metadata, and the image was not pulled"
	noFiles       = "the catalog holds the bundle's objects but not its files"
	// NoPrevious is why upgrade rules do not run on a bundle alone.
	NoPrevious = "no previous bundle"
)

// OnInput checks the files or objects of a bundle, or of plain manifests.
func OnInput(check func(*Pass, *bundle.Bundle)) Check {
	return Check{run: func(p *Pass) {
		if p.Bundle.Form == bundle.Described {
			p.Skipf(onlyDescribed)
			return
		}
		check(p, p.Bundle)
	}}
}

// OnBundle checks a bundle, even one without a CSV.
func OnBundle(check func(*Pass, *bundle.Bundle)) Check {
	return OnInput(func(p *Pass, b *bundle.Bundle) {
		if b.Form != bundle.Plain {
			check(p, b)
		}
	})
}

// OnLayout checks a bundle's folders and metadata files, which a catalog does not hold.
func OnLayout(check func(*Pass, *bundle.Bundle)) Check {
	return OnBundle(func(p *Pass, b *bundle.Bundle) {
		if b.Form == bundle.Inline {
			p.Skipf(noFiles)
			return
		}
		check(p, b)
	})
}

// OnPlain checks plain manifests only.
func OnPlain(check func(*Pass, *olm.Installation)) Check {
	return Check{run: func(p *Pass) {
		if p.Bundle.Form == bundle.Plain {
			check(p, p.Installation())
		}
	}}
}

// OnDescription checks the parts of a CSV that a catalog's olm.csv.metadata has too.
func OnDescription(check func(*Pass, *bundle.CSV)) Check {
	return Check{run: func(p *Pass) {
		switch {
		case p.Bundle.CSV != nil:
			check(p, p.Bundle.CSV)
		case p.Bundle.Form != bundle.Plain:
			p.Skipf(noCSV)
		}
	}}
}

// OnCSV checks a bundle's CSV.
func OnCSV(check func(*Pass, *bundle.CSV)) Check {
	return OnBundle(func(p *Pass, _ *bundle.Bundle) { OnDescription(check).run(p) })
}

// OnInstallation checks everything that an input puts on a cluster: shipped objects and rendered ones.
func OnInstallation(check func(*Pass, *olm.Installation)) Check {
	return OnInput(func(p *Pass, b *bundle.Bundle) {
		if b.CSV == nil && b.Form != bundle.Plain {
			p.Skipf(noCSV)
		}
		check(p, p.Installation())
	})
}

// OnWorkload checks each object that runs pods.
func OnWorkload(check func(*Pass, *olm.Workload)) Check {
	return OnInstallation(func(p *Pass, in *olm.Installation) {
		for _, workload := range in.Workloads {
			if workload.Borrows == "" {
				check(p, workload)
			}
		}
	})
}

// OnCRD checks each CRD.
func OnCRD(check func(*Pass, *crd.CRD)) Check {
	return OnInput(func(p *Pass, b *bundle.Bundle) {
		for _, definition := range b.CRDs {
			check(p, definition)
		}
	})
}

// OnUpgrade checks an input against those that it replaces.
func OnUpgrade(check func(*Pass, *Upgrade)) Check {
	return OnInput(func(p *Pass, _ *bundle.Bundle) { OnUpgradeOfDescription(check).run(p) })
}

// OnUpgradeOfDescription is OnUpgrade for a check that needs only what olm.csv.metadata has.
func OnUpgradeOfDescription(check func(*Pass, *Upgrade)) Check {
	return Check{run: func(p *Pass) {
		switch {
		case p.Bundle.CSV == nil && p.Bundle.Form != bundle.Plain:
			p.Skipf(noCSV)
		case p.Upgrade == nil:
			p.Skipf(NoPrevious)
		default:
			for _, gap := range p.Upgrade.Gaps {
				p.Skipf("%s", gap)
			}
			if len(p.Upgrade.From) > 0 {
				check(p, p.Upgrade)
			}
		}
	}}
}

// OnPackage checks a package's graph and listing.
func OnPackage(check func(*Pass, *catalog.Package)) Check {
	return Check{scope: PackageScope, run: func(p *Pass) { check(p, p.Package) }}
}

// LookUp returns the catalog's package of a name or, for "", all of them. It reads their bundles' headers.
type LookUp func(name string) []*catalog.Package

// OnCatalog checks a package against the others.
func OnCatalog(check func(p *Pass, own *catalog.Package, lookUp LookUp)) Check {
	return Check{scope: CatalogScope, run: func(p *Pass) { check(p, p.Package, p.Catalog) }}
}
