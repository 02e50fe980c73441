package webhook

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/protected-resource",
		Impact:  finding.Install,
		Summary: "A webhook's rule reaches resources that OLM protects.",
		Why:     "OLM refuses a webhook that could block every group, OLM's own objects, or webhook configurations.",
		Remedy:  "Name only the groups and resources that the webhook handles.",
		Check:   onEach(checkProtected),
	})
}

func checkProtected(p *rule.Pass, csv *bundle.CSV, webhook definition) {
	ownGroup, isConfiguration := "operators.coreos.com", func(resource string) bool {
		return slices.Contains([]string{"*", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, resource)
	}
	if p.OLM() == olm.V1 {
		if webhook.Type == v1alpha1.ConversionWebhook {
			return
		}
		ownGroup, isConfiguration = "olm.operatorframework.io", func(resource string) bool {
			singular := strings.TrimSuffix(strings.ToLower(resource), "s")
			return slices.Contains([]string{"*", "mutatingwebhookconfiguration", "validatingwebhookconfiguration"}, singular)
		}
	}
	for i, covered := range webhook.Rules {
		at := webhook.at.Key("rules").Index(i)
		if j := slices.IndexFunc(covered.APIGroups, func(group string) bool { return group == "*" || group == ownGroup }); j >= 0 {
			p.Reportf(at.Key("apiGroups").Index(j), "OLM %s refuses a webhook for the API group %q", p.OLM(), covered.APIGroups[j])
		} else if j := slices.IndexFunc(covered.Resources, isConfiguration); j >= 0 && slices.Contains(covered.APIGroups, admissionv1.GroupName) {
			p.Reportf(at.Key("resources").Index(j), "OLM %s refuses a webhook for %q in %s", p.OLM(), covered.Resources[j], admissionv1.GroupName)
		}
	}
}
