package sdk

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/related-images",
		Impact:  finding.Publish,
		Summary: "An entry of relatedImages is not an image reference.",
		Why:     "Mirroring tools cannot copy it, and operator-framework's bundle validator refuses it.",
		Remedy:  "Give the image as registry/repository:tag, or with a digest.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			trimmed := v1alpha1.ClusterServiceVersion{Spec: v1alpha1.ClusterServiceVersionSpec{RelatedImages: csv.Spec.RelatedImages}}
			for _, detail := range saying(ask(sdkvalidation.BundleValidator, trimmed), "relatedImages[") {
				entry, _, _ := strings.Cut(detail, " ")
				p.Reportf(csv.At(finding.Path("spec."+entry+".image")), "%s", detail)
			}
		}),
	})
}
