package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/status-descriptors",
		Impact:   finding.Publish,
		Summary:  "An example has a status, but its CRD has no status descriptor.",
		Why:      "Scorecard's olm-status-descriptors fails.",
		Remedy:   "Add a statusDescriptors entry, or remove the status from the example.",
		Profiles: operatorHub,
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			for _, example := range p.Bundle.Examples().Objects {
				if entry, at := ownedEntry(csv, example); entry != nil && len(entry.StatusDescriptors) == 0 && len(keysOf(example, "status")) > 0 {
					p.Reportf(at.Key("statusDescriptors"), "%s has no status descriptor, though its example has a status", entry.Kind)
				}
			}
		}),
	})
}
