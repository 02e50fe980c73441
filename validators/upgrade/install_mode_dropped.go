package upgrade

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/install-mode-dropped",
		Impact:  finding.Upgrade,
		Summary: "An install mode is no longer supported.",
		Why:     "Wherever the operator runs in that mode, the new CSV fails with UnsupportedOperatorGroup.",
		Remedy:  "Keep supporting the mode, or publish this release in a new channel with no edge from the old one.",
		OLM:     olm.V0,
		Check: rule.OnUpgradeOfDescription(func(p *rule.Pass, up *rule.Upgrade) {
			csv := p.Bundle.CSV
			for old := range rule.Remnants(up, func(f *olm.Footprint) []olm.Remnant[v1alpha1.InstallModeType] { return f.Modes }) {
				if csv != nil && !csv.Supports(old.Value) && strings.Contains(string(old.Value), "Namespace") {
					p.ReportUpgradef(old.From, old.At, "was supported", csv.ModeAt(old.Value), "%s was supported and no longer is", old.Value)
				}
			}
		}),
	})
}
