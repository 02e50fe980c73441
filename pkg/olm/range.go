package olm

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

// Releases returns the oldest and newest Kubernetes that have every API and CEL function that an input
// needs. Each is 0 where nothing sets a bound.
func Releases(b *bundle.Bundle, version Version) (oldest, newest kube.Version) {
	var types []schema.GroupVersionKind
	for _, object := range Render(b, version).Objects {
		types = append(types, object.GVK)
	}
	if b.CSV != nil && version == V0 {
		oldest = b.MinKubeVersion()
		for _, api := range b.CSV.Spec.NativeAPIs {
			types = append(types, schema.GroupVersionKind(api))
		}
	}
	for _, gvk := range types {
		lifecycle, _ := kube.LifecycleOf(gvk)
		oldest = max(oldest, lifecycle.Introduced)
		if lifecycle.Removed != 0 && (newest == 0 || lifecycle.Removed <= newest) {
			newest = lifecycle.Removed - 1
		}
	}
	for _, definition := range b.CRDs {
		for _, need := range definition.Needs(b.MinKubeVersion()) {
			oldest = max(oldest, need.Since)
		}
	}
	return oldest, newest
}
