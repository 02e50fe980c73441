package webhook

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/unmanaged-conversion",
		Impact:  finding.Advice,
		Summary: "A CRD converts by a webhook that no ConversionWebhook of the CSV lists.",
		Why:     "OLM then leaves the CRD's service and certificate as they are, usually a placeholder, and reading a resource in another version fails.",
		Remedy:  "Add a ConversionWebhook that lists the CRD, or remove spec.conversion.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for _, shipped := range p.Bundle.CRDs {
				if shipped.ConvertsByWebhook() && !csv.Converts(shipped.Name) {
					p.Reportf(shipped.At("spec.conversion.strategy"), "CRD %s converts by webhook, but no ConversionWebhook of the CSV lists it", shipped.Name)
				}
			}
		}),
	})
}
