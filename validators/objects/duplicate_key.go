package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/duplicate-key",
		Impact:  finding.Advice,
		Summary: "A map has the same key twice.",
		Why:     "The later value silently replaces the earlier one. For plain manifests this is an error, since kubectl refuses them.",
		Remedy:  "Keep one of the two.",
		Check:   rule.OnInput(checkDuplicateKeys),
	})
}

func checkDuplicateKeys(p *rule.Pass, b *bundle.Bundle) {
	eachDocument(b, func(object *manifest.Object) {
		for _, key := range object.Document.DuplicateKeys() {
			lost := object.At(key.Field)
			lost.Line, lost.Column = key.Line, key.Column
			at := object.At(key.Field)
			at.OnKey = true
			found := p.Reportf(at, "key %q is set twice, and this value replaces the one on line %d", key.Field.Last(), key.Line).See(lost, "the value that is lost")
			if key.Identical {
				found.WithFix(finding.Fix{Action: finding.RemoveDuplicateKey})
			}
			if b.Form == bundle.Plain {
				found.As(finding.Install)
			}
		}
	})
}
