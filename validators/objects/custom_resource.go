package objects

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/custom-resource",
		Impact:  finding.Install,
		Summary: "The API server refuses a custom resource whose CRD is at hand.",
		Why:     "The resource is defaulted and held to its CRD's schema and CEL rules. CRDs come from the inputs and from --crds. A kind with no CRD is listed as skipped.",
		Remedy:  "Change the resource to suit its CRD.",
		Check:   rule.OnInstallation(checkCustomResources),
	})
}

func checkCustomResources(p *rule.Pass, in *olm.Installation) {
	for _, object := range shipped(in) {
		if takenForBuiltIn(object) || p.Bundle.DefinitionOf(object.Source) == nil {
			continue
		}
		admission := p.Bundle.Admit(object.Source)
		p.RefusedResource(admission)
		for _, found := range p.UnknownFields(admission) {
			if p.Bundle.Form != bundle.Plain {
				found.As(finding.Advice)
			}
		}
	}
}
