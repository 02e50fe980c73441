package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/unknown-field",
		Impact:  finding.Advice,
		Summary: "A key is not a field of its object, or is spelt in the wrong case.",
		Why:     "OLM drops an unknown key without a word, so the setting has no effect. OLM v0 takes a key in any case, but OLM v1 drops that too. For plain manifests this is an error, since kubectl refuses them.",
		Remedy:  "Correct the key's spelling or indentation, or remove it.",
		Check:   rule.OnInput(checkUnknownFields),
	})
}

func checkUnknownFields(p *rule.Pass, b *bundle.Bundle) {
	eachMismatch(p, func(object *manifest.Object, mismatch manifest.Mismatch) {
		if mismatch.Kind != manifest.UnknownKey && mismatch.Kind != manifest.WrongCase || mismatch.Field.Within("status") {
			return
		}
		at := object.At(mismatch.Field)
		at.OnKey = true
		found := p.Reportf(at, "%s", object.Explain(mismatch))
		switch {
		case b.Form == bundle.Plain:
			found.As(finding.Install)
		case mismatch.Kind == manifest.WrongCase:
			found.Helpf("Rename it to %s: OLM v0 ignores the case of keys, but OLM v1 drops this one.", mismatch.Want)
		}
	})
}
