package objects

import (
	"cmp"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/removed-api",
		Impact:  finding.Install,
		Summary: "An object's apiVersion is not served by the target Kubernetes.",
		Why:     "The API server answers that the resource does not exist. An API that a later release removes is a warning. OLM v0 sends RBAC objects as v1 whatever they say, so those install.",
		Remedy:  "Move the object to a current apiVersion.",
		Check: rule.OnInstallation(func(p *rule.Pass, in *olm.Installation) {
			for _, object := range shipped(in) {
				checkAPI(p, object)
			}
		}),
	})
}

func checkAPI(p *rule.Pass, object *olm.Object) {
	written := object.Source.GroupVersionKind()
	lifecycle, builtIn := kube.LifecycleOf(written)
	at, api := object.At("apiVersion"), object.Source.APIVersion+" "+written.Kind
	var found *finding.Finding
	switch {
	case !builtIn && !kube.OwnsGroup(written.Group) && written.Kind != crd.Kind:
		return
	case object.Source.APIVersion == "":
		found = p.Reportf(at, "the %s has no apiVersion", written.Kind)
	case !builtIn:
		found = p.Reportf(at, "Kubernetes %s has no %s", kube.Newest, api).Helpf("Check the spelling of the apiVersion and the kind.")
	case p.Target.Release < lifecycle.Introduced:
		p.Reportf(at, "%s needs Kubernetes %s, but the target is %s", api, lifecycle.Introduced, p.Target).Helpf("Use an older apiVersion, or raise the target.")
		return
	case lifecycle.Removed == 0:
		return
	case lifecycle.ServedBy(p.Target.Release):
		found = p.Reportf(at, "%s is served by %s, but is removed in %s", api, p.Target, lifecycle.Removed).As(finding.Advice)
	default:
		found = p.Reportf(at, "%s was removed in Kubernetes %s, and the target is %s", api, lifecycle.Removed, p.Target)
	}
	if current := cmp.Or(kube.ServedAs(written.Kind), lifecycle.Replacement); current != "" {
		found.Helpf("Write the object as %s.", current)
	}
	if object.GVK != written {
		found.As(finding.Advice).Message += "; OLM v0 sends it as v1, but OLM v1 does not"
	}
	// operator-sdk fails a bundle whose own minimum is past the removal.
	if found.Impact == finding.Advice && lifecycle.Removed != 0 && p.Bundle.MinKubeVersion() >= lifecycle.Removed {
		found.As(finding.Publish)
	}
}
