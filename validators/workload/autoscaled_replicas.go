package workload

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/autoscaled-replicas",
		Impact:  finding.Publish,
		Summary: "A workload under a HorizontalPodAutoscaler sets spec.replicas.",
		Why:     "Every apply resets the count that the autoscaler chose, which drops pods under load.",
		Remedy:  "Delete spec.replicas from the workload.",
		Check: rule.OnPlain(func(p *rule.Pass, in *olm.Installation) {
			scaledBy := map[string]olm.Autoscaler{}
			for _, autoscaler := range in.Widest().Autoscalers() {
				if autoscaler.Target != nil {
					scaledBy[autoscaler.Target.Identity()] = autoscaler
				}
			}
			for _, workload := range in.Workloads {
				if autoscaler, scaled := scaledBy[workload.Identity()]; scaled && workload.AppliedReplicas() {
					p.Reportf(workload.At("spec.replicas"), "%s sets spec.replicas, but %s scales it; delete the field", workload, autoscaler).
						WithFix(finding.Fix{Action: finding.Remove, Unsafe: true})
				}
			}
		}),
	})
}
