package olmv1

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/webhook-port",
		Impact:  finding.Install,
		Summary: "A webhook has no containerPort.",
		Why:     "With OLM v0 the CSV's CRD supplies 443. OLM v1 never creates the CSV, so it writes port 0, which the API server refuses.",
		Remedy:  "Set containerPort: 443.",
		OLM:     olm.V1,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for i, webhook := range csv.Spec.WebhookDefinitions {
				if webhook.ContainerPort == 0 {
					p.Reportf(csv.At(bundle.WebhooksField.Index(i).Key("containerPort")), "webhook %s has no containerPort, so OLM v1 gives it port 0", webhook.GenerateName)
				}
			}
		}),
	})
}
