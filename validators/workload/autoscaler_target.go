package workload

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/autoscaler-target",
		Impact:  finding.Publish,
		Summary: "A HorizontalPodAutoscaler's target is not among the manifests.",
		Why:     "The autoscaler then scales nothing.",
		Remedy:  "Correct scaleTargetRef, or check the autoscaler together with its workload.",
		Check: rule.OnPlain(func(p *rule.Pass, in *olm.Installation) {
			for _, autoscaler := range in.Autoscalers() {
				switch {
				case autoscaler.Target != nil || autoscaler.TargetName == "":
				case p.Bundle.Incomplete():
					p.Skipf("not every manifest could be read, so the target of %s may be among those", autoscaler)
				default:
					p.Reportf(autoscaler.At("spec.scaleTargetRef.name"), "%s scales %s %s, which is not among the manifests", autoscaler, autoscaler.TargetKind, autoscaler.TargetName)
				}
			}
		}),
	})
}
