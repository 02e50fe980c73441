package objects

import (
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/unsupported-kind",
		Impact:  finding.Install,
		Summary: "The bundle holds a kind that OLM does not install.",
		Why:     "One such manifest fails the whole install. A PodMonitor installs with OLM v1 only, and operator-sdk refuses it.",
		Remedy:  "Remove the manifest, and have the operator create the object when it starts.",
		Check:   rule.OnBundle(checkKinds),
	})
}

func checkKinds(p *rule.Pass, b *bundle.Bundle) {
	for _, object := range b.Objects {
		at := object.At("kind")
		switch {
		case !p.OLM().Installs(object.Kind):
			found := p.Reportf(at, "OLM %s does not install %s objects from a bundle", p.OLM(), object.Kind).Explaining(object.At(""))
			if object.Kind == "Deployment" {
				found.Helpf("Move it into the CSV, under %s.", bundle.DeploymentsField)
			} else if strings.HasSuffix(object.Kind, "WebhookConfiguration") {
				found.Helpf("Describe the webhook in the CSV, under %s.", bundle.WebhooksField)
			} else if likely := words.Closest(object.Kind, []string{bundle.CSVKind, crd.Kind}); likely != "" {
				found.Helpf("Correct the kind to %s.", likely)
			}
		case object.Kind == "PodMonitor":
			p.Reportf(at, "OLM v1 installs a PodMonitor, but operator-sdk refuses it").As(finding.Publish).Helpf("Use a ServiceMonitor.")
		}
	}
}
