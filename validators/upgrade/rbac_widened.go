package upgrade

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	rbacvalidation "k8s.io/component-helpers/auth/rbac/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/rbac-widened",
		Impact:  finding.Advice,
		Summary: "The CSV asks for permissions that the previous one did not.",
		Why:     "An automatic upgrade grants them without anyone's review. With OLM v1 it fails until the installer's account has them too.",
		Remedy:  "Check that each is needed, and mention it in the release notes.",
		Check:   rule.OnUpgrade(checkPermissions),
	})
}

func checkPermissions(p *rule.Pass, up *rule.Upgrade) {
	csv, old := p.Bundle.CSV, up.Nearest.CSV
	if csv == nil || old == nil || up.Nearest.Form == bundle.Described {
		return
	}
	// What was granted cluster-wide covers a namespace too. Accounts get renamed, so they are not compared.
	held := map[bool][]rbacv1.PolicyRule{}
	for _, grant := range old.Grants() {
		held[false] = append(held[false], grant.Rules...)
		if grant.ClusterWide {
			held[true] = append(held[true], grant.Rules...)
		}
	}
	ownGroups := map[string]bool{}
	for _, api := range csv.OwnedAPIs() {
		ownGroups[api.Group] = true
	}
	for _, grant := range csv.Grants() {
		var gained []string
		var first finding.Path
		for i, policy := range grant.Rules {
			// A new CRD of the operator's own always comes with rules for it.
			if len(policy.APIGroups) > 0 && !slices.ContainsFunc(policy.APIGroups, func(group string) bool { return !ownGroups[group] }) {
				continue
			}
			if added := newAccess(held[grant.ClusterWide], policy); len(added) > 0 {
				gained, first = append(gained, added...), cmp.Or(first, grant.Field.Key("rules").Index(i))
			}
		}
		if len(gained) > 0 {
			p.ReportUpgradef(up.From[:1], old.At(grant.Field.Parent()), "the previous permissions", csv.At(first),
				"%s gains %s", grant.ServiceAccountName, words.List(gained))
		}
	}
}

// newAccess lists what a rule allows beyond those already held, as in "get/list on secrets".
func newAccess(held []rbacv1.PolicyRule, policy rbacv1.PolicyRule) []string {
	// The comparison tries every combination of a rule's lists.
	const mostCombinations = 20_000
	if slices.ContainsFunc(held, func(known rbacv1.PolicyRule) bool {
		return slices.Equal(known.Resources, policy.Resources) && reflect.DeepEqual(known, policy)
	}) {
		return nil
	}
	if float64(len(policy.APIGroups)*len(policy.Resources))*float64(len(policy.Verbs)*max(len(policy.ResourceNames), 1)) > mostCombinations {
		return []string{"a changed rule for " + words.List(policy.Resources)}
	}
	_, uncovered := rbacvalidation.Covers(held, []rbacv1.PolicyRule{policy})
	verbs := map[string][]string{}
	for _, access := range uncovered {
		target := strings.TrimSuffix(strings.Join(slices.Concat(access.NonResourceURLs, access.Resources, access.APIGroups), "."), ".")
		if !slices.Contains(verbs[target], access.Verbs[0]) {
			verbs[target] = append(verbs[target], access.Verbs[0])
		}
	}
	var added []string
	for _, target := range slices.Sorted(maps.Keys(verbs)) {
		added = append(added, strings.Join(verbs[target], "/")+" on "+target)
	}
	return added
}
