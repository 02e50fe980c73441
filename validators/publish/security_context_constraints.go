package publish

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/security-context-constraints",
		Impact:   finding.Advice,
		Summary:  "The operator asks to use a SecurityContextConstraints.",
		Why:      "Preflight flags this for review, and fails a rule that names more than one.",
		Remedy:   "Run under the default restricted-v2, or name the one constraint that is needed.",
		Profiles: openShift,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for _, grant := range csv.Grants() {
				for i, policy := range grant.Rules {
					if !grant.ClusterWide || !slices.Contains(policy.APIGroups, "security.openshift.io") ||
						!slices.Contains(policy.Resources, "securitycontextconstraints") || len(policy.ResourceNames) == 0 {
						continue
					}
					found := p.Reportf(csv.At(grant.Field.Key("rules").Index(i).Key("resourceNames")), "%s asks for the SecurityContextConstraints %s",
						grant.ServiceAccountName, words.List(policy.ResourceNames))
					if len(policy.ResourceNames) > 1 {
						found.As(finding.Publish)
					}
					return
				}
			}
		}),
	})
}
