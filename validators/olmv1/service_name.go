package olmv1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/service-name",
		Impact:  finding.Install,
		Summary: "A webhook's deployment has a name of exactly 56 characters.",
		Why:     "OLM v1 shortens longer names to make the Service's, but leaves this length one character too long.",
		Remedy:  "Shorten the deployment's name.",
		OLM:     olm.V1,
		Check: rule.OnCSV(func(p *rule.Pass, _ *bundle.CSV) {
			for _, service := range olm.OfType[*corev1.Service](p.Installation()) {
				if service.Origin == olm.FromWebhook && len(service.Name()) > validation.DNS1123LabelMaxLength {
					p.Reportf(service.At("metadata.name"), "OLM v1 names this deployment's Service %s, which has %d characters; the limit is %d",
						service.Name(), len(service.Name()), validation.DNS1123LabelMaxLength)
				}
			}
		}),
	})
}
