package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "rbac/least-privilege",
		Impact:   finding.Publish,
		Summary:  "A role grants far more than an operator should need.",
		Why:      "Wildcards take in whatever is added to the cluster later. Reading every Secret, or escalating, binding or impersonating freely, amounts to being the cluster's administrator.",
		Remedy:   "Name the groups, resources and verbs that are used, and limit sensitive ones with resourceNames or a namespaced role.",
		Profiles: []rule.Profile{rule.Production},
		Check:    rule.OnInstallation(checkPrivilege),
	})
}

func checkPrivilege(p *rule.Pass, in *olm.Installation) {
	own := map[string]bool{}
	for _, definition := range p.Bundle.CRDs {
		own[definition.Spec.Group] = true
	}
	check := func(role *olm.Object, rules []rbacv1.PolicyRule, clusterWide bool) {
		for i, policy := range rules {
			if key, excess := excessOf(policy, own, clusterWide); excess != "" {
				p.Reportf(role.At(finding.Path("rules").Index(i).Key(key)), "this rule %s", excess)
			}
		}
	}
	for _, role := range olm.OfType[*rbacv1.Role](in) {
		check(role.Object, role.Value.Rules, false)
	}
	for _, role := range olm.OfType[*rbacv1.ClusterRole](in) {
		check(role.Object, role.Value.Rules, true)
	}
	for _, binding := range olm.OfType[*rbacv1.ClusterRoleBinding](in) {
		if binding.Value.RoleRef.Name == "cluster-admin" {
			p.Reportf(binding.At("roleRef.name"), "%s grants cluster-admin", binding)
		}
	}
}

// excessOf returns the key of a rule that grants too much, and says what it grants.
func excessOf(policy rbacv1.PolicyRule, ownGroups map[string]bool, clusterWide bool) (key, excess string) {
	foreign := slices.ContainsFunc(policy.APIGroups, func(group string) bool { return !ownGroups[group] })
	allows := func(verbs ...string) bool {
		return len(policy.ResourceNames) == 0 && slices.ContainsFunc(policy.Verbs, func(verb string) bool { return slices.Contains(verbs, verb) })
	}
	switch {
	case slices.Contains(policy.APIGroups, rbacv1.APIGroupAll):
		return "apiGroups", "applies to every API group"
	case foreign && slices.Contains(policy.Resources, rbacv1.ResourceAll):
		return "resources", "applies to every resource of a group that the operator does not own"
	case clusterWide && slices.Contains(policy.APIGroups, "") && slices.Contains(policy.Resources, "secrets") && allows("get", "list", "watch", rbacv1.VerbAll):
		return "resources", "can read every Secret in the cluster"
	case allows("escalate", "bind", "impersonate"):
		return "verbs", "lets the operator take on permissions that it was not given"
	case foreign && slices.Contains(policy.Verbs, rbacv1.VerbAll):
		return "verbs", "allows every verb on resources that the operator does not own"
	default:
		return "", ""
	}
}
