package sdk

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/service-account-manifest",
		Impact:  finding.Publish,
		Summary: "A manifest defines the ServiceAccount that a deployment runs as.",
		Why:     "operator-sdk refuses the bundle, since OLM creates that account from the CSV.",
		Remedy:  "Delete the manifest, and make sure that permissions or clusterPermissions names the account.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			for _, object := range p.Bundle.Objects {
				if object.Kind != rbacv1.ServiceAccountKind || object.APIVersion != "v1" {
					continue
				}
				if i := slices.IndexFunc(csv.Deployments(), func(entry v1alpha1.StrategyDeploymentSpec) bool {
					return entry.Spec.Template.Spec.ServiceAccountName == object.Name
				}); i >= 0 {
					p.Reportf(object.At("metadata.name"), "operator-sdk refuses a manifest for ServiceAccount %s, which a deployment of the CSV runs as", object.Name).
						See(csv.At(bundle.DeploymentsField.Index(i).Join("spec.template.spec.serviceAccountName")), "used here")
				}
			}
		}),
		Fallback: true,
	})
}
