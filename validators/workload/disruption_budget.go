package workload

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "workload/disruption-budget",
		Impact:   finding.Publish,
		Summary:  "No PodDisruptionBudget selects a workload, or its budget allows no pod to be evicted.",
		Why:      "Without a budget, a drain may take every pod at once. With one that allows no eviction, or with two, a drain never finishes.",
		Remedy:   "Add one PodDisruptionBudget that selects the pods, with maxUnavailable: 1.",
		Profiles: []rule.Profile{rule.Production},
		Check:    rule.OnInstallation(checkBudgets),
	})
}

type budget = olm.Typed[*policyv1.PodDisruptionBudget]

func checkBudgets(p *rule.Pass, in *olm.Installation) {
	widest := in.Widest()
	fewest := widest.FewestReplicas()
	covering := map[string][]budget{}
	for _, each := range olm.OfType[*policyv1.PodDisruptionBudget](widest) {
		for _, workload := range widest.Selected(each.Value, each.Value.Spec.Selector) {
			covering[workload.Identity()] = append(covering[workload.Identity()], each)
		}
	}
	for _, workload := range in.Workloads {
		switch budgets := covering[workload.Identity()]; {
		case !longRunning(workload) || fewest[workload.Identity()] == 0 || workload.Borrows != "":
		case len(budgets) == 0:
			p.Reportf(workload.At("metadata.name"), "no PodDisruptionBudget selects %s", workload)
		case len(budgets) > 1 && budgets[0].Identity() != budgets[1].Identity():
			p.Reportf(workload.At("metadata.name"), "both %s and %s select %s, so its pods cannot be evicted", budgets[0], budgets[1], workload).Helpf("Keep one budget for these pods.")
		}
	}
	for _, each := range olm.OfType[*policyv1.PodDisruptionBudget](in) {
		pods := 0
		for _, workload := range widest.Selected(each.Value, each.Value.Spec.Selector) {
			pods += int(fewest[workload.Identity()])
		}
		if key := blockingField(each.Value.Spec, pods); key != "" {
			p.Reportf(each.At("spec").Key(key), "%s allows none of its %s to be evicted", each, words.Count(pods, "pod")).Helpf("Use maxUnavailable: 1, or run more replicas.")
		}
	}
}

// blockingField returns the field that forbids every eviction, rounding as the disruption controller does.
func blockingField(spec policyv1.PodDisruptionBudgetSpec, pods int) string {
	if pods == 0 {
		return ""
	}
	if most, err := intstr.GetScaledValueFromIntOrPercent(spec.MaxUnavailable, pods, true); err == nil && most == 0 {
		return "maxUnavailable"
	}
	if least, err := intstr.GetScaledValueFromIntOrPercent(spec.MinAvailable, pods, true); err == nil && least >= pods {
		return "minAvailable"
	}
	return ""
}
