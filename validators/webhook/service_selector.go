package webhook

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/service-selector",
		Impact:  finding.Advice,
		Summary: "A webhook's deployment selects its pods only by matchExpressions.",
		Why:     "OLM copies only matchLabels into the webhook's Service, which then has no endpoints.",
		Remedy:  "Give the deployment's selector a matchLabels entry.",
		Check: onEach(func(p *rule.Pass, _ *bundle.CSV, webhook definition) {
			workload := servedBy(p, webhook)
			if workload == nil {
				return
			}
			if selector := workload.Value.(*appsv1.Deployment).Spec.Selector; selector != nil && len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) > 0 {
				p.Reportf(workload.At("spec.selector"), "the Service for the webhooks of %s gets no selector", workload)
			}
		}),
	})
}
