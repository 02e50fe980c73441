package workload

import (
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "workload/probes",
		Impact:   finding.Publish,
		Summary:  "A long-running container lacks a liveness or a readiness probe.",
		Why:      "Without them a hung container is never restarted, and a rollout counts a pod as ready before it is.",
		Remedy:   "Add both probes. An operator-sdk manager serves /healthz and /readyz on port 8081.",
		Profiles: []rule.Profile{rule.Production},
		Check: rule.OnWorkload(func(p *rule.Pass, workload *olm.Workload) {
			if !longRunning(workload) && workload.GVK.Kind != "DaemonSet" {
				return
			}
			for container := range workload.Containers() {
				var lacking []string
				if container.LivenessProbe == nil {
					lacking = append(lacking, "livenessProbe")
				}
				if container.ReadinessProbe == nil {
					lacking = append(lacking, "readinessProbe")
				}
				if len(lacking) > 0 && !container.Init {
					p.Reportf(workload.PodAt(container.Field.Key(lacking[0])), "container %s has no %s", container.Name, strings.Join(lacking, " or "))
				}
			}
		}),
	})
}
