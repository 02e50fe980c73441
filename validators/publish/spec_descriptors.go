package publish

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/spec-descriptors",
		Impact:   finding.Publish,
		Summary:  "A field that an example sets has no spec descriptor.",
		Why:      "Scorecard's olm-spec-descriptors fails. The console builds its form from the descriptors.",
		Remedy:   "Add the marker +operator-sdk:csv:customresourcedefinitions:type=spec to the Go field, or a specDescriptors entry with that path.",
		Profiles: operatorHub,
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			for _, example := range p.Bundle.Examples().Objects {
				entry, at := ownedEntry(csv, example)
				undescribed := slices.DeleteFunc(keysOf(example, "spec"), func(key string) bool {
					return entry == nil || slices.ContainsFunc(entry.SpecDescriptors, func(descriptor v1alpha1.SpecDescriptor) bool { return descriptor.Path == key })
				})
				if len(undescribed) > 0 {
					p.Reportf(at.Key("specDescriptors"), "%s has no spec descriptor for %s, which its example sets", entry.Kind, words.List(undescribed))
				}
			}
		}),
	})
}
