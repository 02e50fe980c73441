package rbac

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "rbac/cluster-resource",
		Impact:  finding.Advice,
		Summary: "A rule for a cluster-wide resource is under the namespaced permissions.",
		Why:     "Unless the operator is installed for all namespaces, permissions become a Role, which grants nothing on nodes, CRDs and the like.",
		Remedy:  "Move the rule to clusterPermissions.",
		OLM:     olm.V0,
		Check:   rule.OnCSV(checkClusterResources),
	})
}

func checkClusterResources(p *rule.Pass, csv *bundle.CSV) {
	if !slices.ContainsFunc(csv.Modes(), func(mode v1alpha1.InstallModeType) bool { return mode != v1alpha1.InstallModeTypeAllNamespaces }) {
		return
	}
	clusterWide := map[string][]rbacv1.PolicyRule{}
	for _, grant := range csv.Grants() {
		if grant.ClusterWide {
			clusterWide[grant.ServiceAccountName] = append(clusterWide[grant.ServiceAccountName], grant.Rules...)
		}
	}
	for _, grant := range csv.Grants() {
		for i, policy := range grant.Rules {
			var futile []string
			for _, resource := range policy.Resources {
				if !grant.ClusterWide && isFutileInRole(p.Bundle, policy, resource) && !mentions(clusterWide[grant.ServiceAccountName], resource) {
					futile = append(futile, resource)
				}
			}
			if len(futile) > 0 {
				p.Reportf(csv.At(csv.Pinpoint(grant.Field.Key("rules").Index(i).Key("resources"), futile[0])),
					"in a namespaced install this rule grants nothing on %s, which no namespace holds", words.List(futile))
			}
		}
	}
}

func isFutileInRole(b *bundle.Bundle, policy rbacv1.PolicyRule, resource string) bool {
	// A Role does let its holder read its own namespace, and bind a ClusterRole there.
	if resource == "namespaces" || slices.Contains(policy.Verbs, "bind") || slices.Contains(policy.Verbs, "use") {
		return false
	}
	return slices.ContainsFunc(policy.APIGroups, func(group string) bool {
		definition := b.CRD(resource + "." + group)
		return kube.ClusterScopedResource(group, resource) || definition != nil && definition.Spec.Scope == apiextensions.ClusterScoped
	})
}

func mentions(rules []rbacv1.PolicyRule, resource string) bool {
	return slices.ContainsFunc(rules, func(policy rbacv1.PolicyRule) bool {
		return slices.Contains(policy.Resources, resource) || slices.Contains(policy.Resources, rbacv1.ResourceAll)
	})
}
