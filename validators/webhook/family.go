// Package webhook holds the rules about a CSV's webhook definitions.
package webhook

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// definition is one of a CSV's webhooks, with its place.
type definition struct {
	*v1alpha1.WebhookDescription
	at finding.Location
}

func definitionsOf(csv *bundle.CSV) []definition {
	definitions := make([]definition, len(csv.Spec.WebhookDefinitions))
	for i := range definitions {
		definitions[i] = definition{&csv.Spec.WebhookDefinitions[i], csv.At(bundle.WebhooksField.Index(i))}
	}
	return definitions
}

func onEach(check func(*rule.Pass, *bundle.CSV, definition)) rule.Check {
	return rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
		for _, webhook := range definitionsOf(csv) {
			check(p, csv, webhook)
		}
	})
}

// servedBy returns the Deployment that serves a webhook, or nil.
func servedBy(p *rule.Pass, webhook definition) *olm.Workload {
	if deployment := p.Installation().Find("Deployment", olm.Namespace, webhook.DeploymentName); deployment != nil {
		return deployment.Workload
	}
	return nil
}
