package webhook

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/invalid",
		Impact:  finding.Install,
		Summary: "The API server refuses a webhook's configuration or Service.",
		Why:     "OLM makes both from the definition. An admission webhook's name needs three DNS segments and at most 63 characters. The Service is named after the deployment, which for OLM v0 must have no dot and at most 55 characters.",
		Remedy:  "Change the field as the message says.",
		Check:   rule.OnCSV(checkRendered),
	})
}

func checkRendered(p *rule.Pass, _ *bundle.CSV) {
	for _, object := range p.Installation().Objects {
		if object.Origin != olm.FromWebhook || object.GVK.Kind == "Secret" {
			continue
		}
		errs := slices.DeleteFunc(kube.Create(object.Value, p.Target.Release), func(err *field.Error) bool {
			// The deployment is refused for a bad selector, and OLM v1's own slip with long names has its own rule.
			return strings.HasPrefix(err.Field, "spec.selector") || p.OLM() == olm.V1 && err.Field == "metadata.name" && object.GVK.Kind == "Service" &&
				len(object.Name()) > validation.DNS1123LabelMaxLength
		})
		for _, found := range p.Refused(object, errs) {
			switch {
			case object.GVK.Kind == "Service" && found.Field.Last() == "name":
				found.Helpf("OLM adds -service to the deployment's name: use at most 55 lower-case letters, digits and dashes, here and in each deploymentName.")
			case object.GVK.Kind == "Service" && strings.Contains(found.Message, "Duplicate"):
				found.Helpf("Give webhooks that share a containerPort the same targetPort.").Fix = nil
			case found.Field.Last() == "generateName":
				found.Helpf("Use a lower-case name of three or more DNS segments and at most 63 characters, such as vwidget.example.com.")
			}
		}
	}
}
