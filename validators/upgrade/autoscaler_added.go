package upgrade

import (
	"fmt"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/autoscaler-added",
		Impact:  finding.Advice,
		Summary: "A workload moves from fixed replicas to an autoscaler.",
		Why:     "kubectl apply sees that spec.replicas was removed and resets it to 1, so most pods stop until the autoscaler reacts.",
		Remedy:  "Before applying, run `kubectl apply set-last-applied -f FILE` with the new manifest, so that kubectl forgets the old count.",
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			if p.Bundle.Form != bundle.Plain {
				return
			}
			before := olm.Render(up.Nearest, p.OLM())
			for _, autoscaler := range p.Installation().Widest().Autoscalers() {
				target := autoscaler.Target
				if target == nil || target.Workload == nil || target.Workload.Replicas != nil || p.Bundle.File(target.Source.File) == nil {
					continue
				}
				if old := before.Find(target.GVK.Kind, target.Value.GetNamespace(), target.Name()); old != nil && old.Workload != nil && old.Workload.AppliedReplicas() && old.Workload.Replicas != nil {
					count := *old.Workload.Replicas
					p.ReportUpgradef(up.From[:1], old.At("spec.replicas"), fmt.Sprintf("was %d", count), target.At("spec.replicas"),
						"applying %s without spec.replicas drops its pod count from %d to 1, until %s scales it up", target, count, autoscaler).
						Helpf("First run `kubectl apply set-last-applied -f %s`, so that kubectl forgets the old count.", target.Source.File)
				}
			}
		}),
	})
}
