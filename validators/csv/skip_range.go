package csv

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/skip-range",
		Impact:  finding.Publish,
		Summary: "olm.skipRange cannot be parsed, or reaches the bundle's own version.",
		Why:     "OLM silently ignores a malformed range, so users do not get the upgrade, and opm refuses a catalog that holds it. A range that covers the bundle itself or later versions can send users backwards; that is a warning.",
		Remedy:  "Write the range with full versions and no v, such as \">=1.0.0 <1.2.0\", ending below this bundle's version.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			p.SkipRange(csv.Annotation(v1alpha1.SkipRangeAnnotationKey), csv.Annotations[v1alpha1.SkipRangeAnnotationKey], csv.Spec.Version.Version)
		}),
	})
}
