package sdk

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/crd-permissions",
		Impact:  finding.Advice,
		Summary: "The operator may create or change CRDs.",
		Why:     "OLM manages an operator's CRDs, and cannot keep their upgrades safe if the operator installs its own.",
		Remedy:  "Ship the CRDs in the bundle, and drop the permission.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for _, grant := range csv.Grants() {
				for i, policy := range grant.Rules {
					holds := func(list []string, wanted ...string) bool {
						return slices.ContainsFunc(list, func(item string) bool { return item == "*" || slices.Contains(wanted, item) })
					}
					if slices.Contains(policy.APIGroups, apiextensionsv1.GroupName) && holds(policy.Resources, "customresourcedefinitions") && holds(policy.Verbs, "create", "patch") {
						p.Reportf(csv.At(grant.Field.Key("rules").Index(i)), "this rule lets %s create or patch CRDs", grant.ServiceAccountName)
						return
					}
				}
			}
		}),
	})
}
