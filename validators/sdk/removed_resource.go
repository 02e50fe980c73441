package sdk

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/removed-resource",
		Impact:  finding.Advice,
		Summary: "A CRD's description lists a resource of a removed API.",
		Why:     "The list is only shown in the console, but it suggests that the operator still creates such objects. operator-sdk refuses the bundle if minKubeVersion is past the removal.",
		Remedy:  "Move the operator to the current API, and update the entry.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			// The removals of this release are the only ones that operator-sdk looks for here.
			const checkedBySDK kube.Version = 25
			descriptions := map[finding.Path][]v1alpha1.CRDDescription{
				bundle.OwnedCRDsField: csv.Spec.CustomResourceDefinitions.Owned, bundle.RequiredCRDsField: csv.Spec.CustomResourceDefinitions.Required,
			}
			for list, entries := range descriptions {
				for i, entry := range entries {
					for j, resource := range entry.Resources {
						lifecycle, _ := kube.LifecycleOf(schema.FromAPIVersionAndKind(resource.Version, resource.Kind))
						if lifecycle.Removed != checkedBySDK {
							continue
						}
						found := p.Reportf(csv.At(list.Index(i).Key("resources").Index(j)), "%s %s was removed in Kubernetes %s", resource.Version, resource.Kind, lifecycle.Removed)
						if p.Bundle.MinKubeVersion() >= lifecycle.Removed {
							found.As(finding.Publish)
						}
					}
				}
			}
		}),
	})
}
