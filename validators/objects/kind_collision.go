package objects

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/kind-collision",
		Impact:  finding.Advice,
		Summary: "A custom resource has the kind of a built-in object, such as Service or Role.",
		Why:     "OLM v0 picks these kinds by name alone, and creates the built-in object instead. That is an error if the API server refuses the result.",
		Remedy:  "Remove the manifest. Samples belong in the CSV's alm-examples annotation.",
		OLM:     olm.V0,
		Check: rule.OnInstallation(func(p *rule.Pass, in *olm.Installation) {
			for _, object := range shipped(in) {
				if takenForBuiltIn(object) {
					p.Reportf(object.At("apiVersion"), "OLM v0 sends this %s %s as a built-in %[2]s", object.Source.APIVersion, object.GVK.Kind).Explaining(object.At(""))
				}
			}
		}),
	})
}

func takenForBuiltIn(object *olm.Object) bool {
	group := object.Source.GroupVersionKind().Group
	return object.Origin == olm.Shipped && group != object.GVK.Group && !kube.OwnsGroup(group)
}
