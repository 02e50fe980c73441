package upgrade

import (
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/crd-identity",
		Impact:  finding.Upgrade,
		Summary: "A CRD changes its scope or its kind.",
		Why:     "Both are immutable, so the API server refuses the update.",
		Remedy:  "Restore the old value. A different scope or kind needs a CRD with a new name.",
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			eachKeptCRD(p, up, func(old rule.Old[*crd.Identity], definition *crd.CRD) {
				updated := definition.Identity()
				for _, err := range updated.Update(old.Value) {
					changed := kube.FieldOf(err)
					p.ReportUpgradef(old.From, old.At.Child(changed), "was "+old.Value.Value(changed), definition.At(changed),
						"%s of CRD %s is immutable, but changes from %s to %s", changed, definition.Name, old.Value.Value(changed), updated.Value(changed))
				}
			})
		}),
	})
}
