// Package workload holds the rules about Deployments and other objects that run pods, and about what refers to them.
package workload

import (
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// longRunning reports whether a workload is meant to keep a number of pods up.
func longRunning(workload *olm.Workload) bool {
	return workload.Scalable && len(workload.Value.GetOwnerReferences()) == 0
}
