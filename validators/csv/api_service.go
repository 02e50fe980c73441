package csv

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/api-service",
		Impact:  finding.Install,
		Summary: "An owned APIService names no deployment of the CSV.",
		Why:     "OLM v0 leaves the CSV Pending.",
		Remedy:  "Set deploymentName to one of the CSV's deployments.",
		OLM:     olm.V0,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			names := csv.DeploymentNames()
			for i, service := range csv.Spec.APIServiceDefinitions.Owned {
				if !slices.Contains(names, service.DeploymentName) {
					p.Reportf(csv.At(bundle.APIServicesField).Key("owned").Index(i).Key("deploymentName"), "APIService %s.%s names the deployment %q, which the CSV lacks%s",
						service.Version, service.Group, service.DeploymentName, words.Hint(service.DeploymentName, names))
				}
			}
		}),
	})
}
