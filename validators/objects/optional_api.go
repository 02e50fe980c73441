package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/optional-api",
		Impact:  finding.Advice,
		Summary: "The bundle holds a kind that only some clusters can install.",
		Why:     "No manifest is optional, so the whole install fails on a cluster without the kind's CRD. Older OLM releases refuse a NetworkPolicy in the same way.",
		Remedy:  "Have the operator create the object at run time if the cluster supports it, or document the requirement.",
		Check:   rule.OnBundle(checkOptionalAPIs),
	})
}

func checkOptionalAPIs(p *rule.Pass, b *bundle.Bundle) {
	// A bundle that is only for OpenShift's catalogs can count on its console and its monitoring stack.
	_, forOpenShift := b.OpenShiftRange()
	forOpenShift = forOpenShift || p.Under(rule.OpenShift)
	reported := map[string]bool{}
	for _, object := range b.Objects {
		provider, optional := olm.OptionalKinds[object.Kind]
		switch {
		case reported[object.Kind] || b.DefinitionOf(object) != nil:
		case optional && (!forOpenShift || object.Kind == "VerticalPodAutoscaler"):
			p.Reportf(object.At("kind"), "the install fails on a cluster without %s, which provides %s", provider, object.Kind)
		case object.Kind == "NetworkPolicy" && p.OLM() == olm.V0:
			p.Reportf(object.At("kind"), "older releases of OLM v0 cannot install a NetworkPolicy").
				Helpf("Keep it if your users' OLM is recent; otherwise have the operator create it at run time.")
		}
		reported[object.Kind] = true
	}
}
