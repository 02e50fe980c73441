package workload

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "workload/replicas",
		Impact:   finding.Publish,
		Summary:  "A workload runs too few replicas to survive the loss of a node.",
		Why:      "With one pod, every drain or crash is an outage, of the operator and of any webhook that it serves.",
		Remedy:   "Raise spec.replicas, or the autoscaler's minReplicas, and turn on leader election.",
		Profiles: []rule.Profile{rule.Production},
		Options:  rule.WithOptions(replicaOptions{Minimum: 2}, func(options replicaOptions) rule.Check { return rule.OnInstallation(options.check) }),
	})
}

type replicaOptions struct {
	Minimum int32 `json:"minimum" description:"The fewest replicas that a workload may run."`
}

func (o replicaOptions) check(p *rule.Pass, in *olm.Installation) {
	fewest := in.Widest().FewestReplicas()
	for _, workload := range in.Workloads {
		// No replicas at all is a choice, such as a Deployment that a Rollout borrows its template from.
		if count := fewest[workload.Identity()]; longRunning(workload) && count > 0 && count < o.Minimum {
			p.Reportf(workload.At("spec.replicas"), "%s may run only %s; production needs %d", workload, words.Count(int(count), "replica"), o.Minimum)
		}
	}
}
