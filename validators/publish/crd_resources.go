package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/crd-resources",
		Impact:   finding.Publish,
		Summary:  "An owned CRD lists no resources.",
		Why:      "Scorecard's olm-crds-have-resources fails. The console uses the list to show what a resource creates.",
		Remedy:   "Add the marker +operator-sdk:csv:customresourcedefinitions:resources={{Deployment,v1,name}} to the Go type, or a resources list to the entry.",
		Profiles: operatorHub,
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			for i, entry := range csv.Spec.CustomResourceDefinitions.Owned {
				if len(entry.Resources) == 0 {
					p.Reportf(csv.At(bundle.OwnedCRDsField.Index(i).Key("resources")), "owned CRD %s %s lists no resources", entry.Name, entry.Version)
				}
			}
		}),
	})
}
