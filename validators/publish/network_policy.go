package publish

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/network-policy",
		Impact:   finding.Publish,
		Summary:  "The bundle ships a NetworkPolicy.",
		Why:      "The community pipeline refuses one, since not every OLM that its catalogs serve can install it.",
		Remedy:   "Have the operator create the policy at run time.",
		Profiles: operatorHub,
		Check: rule.OnBundle(func(p *rule.Pass, b *bundle.Bundle) {
			for _, object := range b.Objects {
				if object.GroupVersionKind().GroupKind() == (schema.GroupKind{Group: networkingv1.GroupName, Kind: "NetworkPolicy"}) {
					p.Reportf(object.At("kind"), "the community catalogs do not accept NetworkPolicy %s", object.Name).Explaining(object.At("kind"))
				}
			}
		}),
	})
}
