package sdk

import (
	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/capabilities",
		Impact:  finding.Publish,
		Summary: "The capabilities annotation is not a capability level.",
		Why:     "operator-sdk's capabilities validator refuses the bundle.",
		Remedy:  "Use Basic Install, Seamless Upgrades, Full Lifecycle, Deep Insights or Auto Pilot.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			if len(ask(sdkvalidation.StandardCapabilitiesValidator, *csv.Decoded)) > 0 {
				p.Reportf(csv.Annotation("capabilities"), "%q is not a capability level", csv.Annotations["capabilities"])
			}
		}),
	})
}
