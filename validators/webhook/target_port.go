package webhook

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/target-port",
		Impact:  finding.Advice,
		Summary: "A webhook is sent to a port that its deployment does not seem to listen on.",
		Why:     "Without targetPort, OLM forwards to containerPort, and without that to 443, while controller-runtime listens on 9443. Calls to the webhook then fail.",
		Remedy:  "Set targetPort to the port that the webhook server listens on.",
		Check:   onEach(checkTargetPort),
	})
}

func checkTargetPort(p *rule.Pass, _ *bundle.CSV, webhook definition) {
	const controllerRuntimePort = 9443
	workload := servedBy(p, webhook)
	if workload == nil {
		return
	}
	_, target := olm.WebhookPorts(webhook.WebhookDescription)
	var likely int32
	for container := range workload.Containers() {
		for _, port := range container.Ports {
			if target == intstr.FromInt32(port.ContainerPort) || target == intstr.FromString(port.Name) {
				return
			}
			if port.ContainerPort == controllerRuntimePort || strings.Contains(port.Name, "webhook") {
				likely = port.ContainerPort
			}
		}
	}
	// A container need not declare its ports, so an undeclared number alone proves nothing.
	at := webhook.at.Key("targetPort")
	switch {
	case likely != 0:
		p.Reportf(at, "webhook %s is sent to port %s, but %s declares %d", webhook.GenerateName, target.String(), workload, likely).Helpf("Set targetPort to %d.", likely)
	case target.Type == intstr.String:
		p.Reportf(at, "webhook %s is sent to the port named %q, which %s does not declare", webhook.GenerateName, target.StrVal, workload)
	case webhook.TargetPort == nil && target.IntVal == olm.DefaultWebhookPort:
		p.Reportf(at, "webhook %s has no targetPort, so it is sent to port 443, which %s does not declare", webhook.GenerateName, workload)
	}
}
