package olmv1

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/collision",
		Impact:  finding.Install,
		Summary: "A manifest has the name of an object that OLM v1 generates.",
		Why:     "OLM v0 lets one replace the other. OLM v1 emits both, and cannot apply them.",
		Remedy:  "Remove the manifest, or rename it.",
		OLM:     olm.V1,
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			in := p.Installation()
			for _, generated := range in.Objects {
				// Shipped objects come first, so a search finds one of those if there is one.
				if same := in.Find(generated.GVK.Kind, generated.Value.GetNamespace(), generated.Name()); generated.Origin != olm.Shipped && same.Origin == olm.Shipped && same.GVK == generated.GVK {
					p.Reportf(same.At("metadata.name"), "OLM v1 generates %s too", same).See(generated.At("metadata.name"), "generated from this")
				}
			}
		}),
	})
}
