package olmv1

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/api-service",
		Impact:  finding.Install,
		Summary: "The CSV owns an APIService.",
		Why:     "OLM v1 does not install aggregated APIs.",
		Remedy:  "Serve the API through a CRD, or stay with OLM v0.",
		OLM:     olm.V1,
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			for i, service := range csv.Spec.APIServiceDefinitions.Owned {
				p.Reportf(csv.At(bundle.APIServicesField).Key("owned").Index(i), "OLM v1 cannot install APIService %s.%s", service.Version, service.Group)
			}
		}),
	})
}
