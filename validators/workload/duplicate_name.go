package workload

import (
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/duplicate-name",
		Impact:  finding.Install,
		Summary: "The CSV has two deployments of one name.",
		Why:     "If they differ, OLM v0 updates the Deployment back and forth and never finishes. Identical ones install with OLM v0, but OLM v1 refuses them too.",
		Remedy:  "Remove or rename one of them.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			first := map[string]int{}
			for i, entry := range csv.Deployments() {
				earlier, taken := first[entry.Name]
				if !taken {
					first[entry.Name] = i
					continue
				}
				found := p.Reportf(csv.At(bundle.DeploymentsField.Index(i).Key("name")), "two deployments are named %q", entry.Name).
					See(csv.At(bundle.DeploymentsField.Index(earlier).Key("name")), "the first")
				rule.RemoveIfRepeated(found, csv.Object)
				if p.OLM() == olm.V0 && equality.Semantic.DeepEqual(entry.Spec, csv.Deployments()[earlier].Spec) {
					found.As(finding.Advice)
				}
			}
		}),
	})
}
