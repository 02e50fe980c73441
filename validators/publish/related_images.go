package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/related-images",
		Impact:   finding.Publish,
		Summary:  "An image that the operator uses is not in relatedImages.",
		Why:      "Mirroring tools copy only the images listed there, so a disconnected cluster cannot pull this one.",
		Remedy:   "Add it to spec.relatedImages; `make bundle USE_IMAGE_DIGESTS=true` does.",
		Profiles: disconnected,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			listed := map[string]bool{"": true}
			for _, related := range csv.Spec.RelatedImages {
				listed[related.Image] = true
			}
			for _, used := range imagesInUse(p) {
				if !listed[used.reference] {
					listed[used.reference] = true
					p.Reportf(used.at, "%s is not in spec.relatedImages", used.reference)
				}
			}
		}),
	})
}
