package olmv1

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/conversion",
		Impact:  finding.Install,
		Summary: "A conversion webhook's name is not a DNS subdomain, or a CRD is listed for conversion twice.",
		Why:     "OLM v0 lets both pass, but OLM v1 refuses the bundle.",
		Remedy:  "Give the webhook a lower-case DNS name, and list each CRD once.",
		OLM:     olm.V1,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			listed := map[string]bool{}
			for i, webhook := range csv.Spec.WebhookDefinitions {
				if webhook.Type != v1alpha1.ConversionWebhook {
					continue
				}
				at := csv.At(bundle.WebhooksField.Index(i))
				if len(validation.IsDNS1123Subdomain(webhook.GenerateName)) > 0 {
					p.Reportf(at.Key("generateName"), "OLM v1 refuses the webhook name %q, which is not a DNS subdomain", webhook.GenerateName)
				}
				for j, name := range webhook.ConversionCRDs {
					if listed[name] {
						p.Reportf(at.Key("conversionCRDs").Index(j), "OLM v1 refuses a second conversion of CRD %s", name)
					}
					listed[name] = true
				}
			}
		}),
	})
}
