package publish

import (
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/image-digest",
		Impact:   finding.Publish,
		Summary:  "An image is not pinned by digest.",
		Why:      "A disconnected cluster's mirror rules apply to digests, and Red Hat certifies only pinned images. Under the openshift profile alone this is a warning.",
		Remedy:   "Run `make bundle USE_IMAGE_DIGESTS=true`, or write the image as repository@sha256:....",
		Profiles: []rule.Profile{rule.Disconnected, rule.OpenShift},
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			images := imagesInUse(p)
			for i, related := range csv.Spec.RelatedImages {
				images = append(images, image{related.Image, csv.At("spec.relatedImages").Index(i).Key("image")})
			}
			for _, each := range images {
				if _, digest, _ := strings.Cut(each.reference, "@"); strings.Contains(digest, ":") || each.reference == "" {
					continue
				}
				if found := p.Reportf(each.at, "%s is not pinned by digest", each.reference); p.Under(rule.OpenShift) && !p.Under(rule.Disconnected) {
					found.As(finding.Advice)
				}
			}
		}),
	})
}
