// Package objects holds the rules about any shipped object, and about how a CSV is written.
package objects

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// eachMismatch visits the places where the CSV or a shipped object does not fit its Go type.
func eachMismatch(p *rule.Pass, visit func(*manifest.Object, manifest.Mismatch)) {
	if csv := p.Bundle.CSV; csv != nil {
		for _, mismatch := range csv.Mismatches {
			visit(csv.Object, mismatch)
		}
	}
	for _, object := range p.Installation().Objects {
		for _, mismatch := range object.Mismatches {
			if mismatch.Fatal() || !takenForBuiltIn(object) {
				visit(object.Source, mismatch)
			}
		}
	}
}

// shipped returns the objects that are manifests.
func shipped(in *olm.Installation) []*olm.Object {
	return slices.DeleteFunc(slices.Clone(in.Objects), func(object *olm.Object) bool { return object.Origin != olm.Shipped })
}

// eachDocument visits the first object of every document, in manifests and metadata.
func eachDocument(b *bundle.Bundle, visit func(*manifest.Object)) {
	for _, file := range slices.Concat(b.Manifests, b.MetadataFiles) {
		for _, object := range file.Objects() {
			visit(object)
		}
	}
}
