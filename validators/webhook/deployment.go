package webhook

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/deployment",
		Impact:  finding.Install,
		Summary: "A webhook names no deployment of the CSV.",
		Why:     "OLM v0 reinstalls the operator for ever, and OLM v1 refuses the bundle.",
		Remedy:  "Set deploymentName to one of the CSV's deployments.",
		Check: onEach(func(p *rule.Pass, csv *bundle.CSV, webhook definition) {
			if names := csv.DeploymentNames(); !slices.Contains(names, webhook.DeploymentName) {
				at := webhook.at.Key("deploymentName")
				p.Reportf(at, "webhook %s names the deployment %q, which the CSV lacks%s", webhook.GenerateName, webhook.DeploymentName,
					words.Hint(webhook.DeploymentName, names)).Explaining(at)
			}
		}),
	})
}
