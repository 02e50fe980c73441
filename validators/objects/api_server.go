package objects

import (
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/api-server",
		Impact:  finding.Install,
		Summary: "The API server refuses a shipped object.",
		Why:     "This is Kubernetes' own defaulting and validation of the object as it would be sent. One refused object fails the whole InstallPlan.",
		Remedy:  "Change the field as the message says.",
		Check:   rule.OnInstallation(checkShipped),
	})
}

func checkShipped(p *rule.Pass, in *olm.Installation) {
	for _, object := range shipped(in) {
		_, builtIn := kube.LifecycleOf(object.GVK)
		switch {
		case object.GVK.Kind == crd.Kind, builtIn && object.Workload != nil && kube.HasValidator(object.Value):
			// These have rules of their own.
			continue
		case !builtIn && p.Bundle.DefinitionOf(object.Source) != nil:
			continue
		case !kube.HasValidator(object.Value) && (builtIn || !kube.OwnsGroup(object.GVK.Group)):
			p.Skipf("no schema for %s %s, so only its metadata is checked", object.Source.APIVersion, object.GVK.Kind)
		}
		p.Refused(object, kube.Create(object.Value, p.Target.Release))
	}
}
