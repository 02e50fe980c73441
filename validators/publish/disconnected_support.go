package publish

import (
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/disconnected-support",
		Impact:   finding.Publish,
		Summary:  "The CSV does not declare that it works on a disconnected cluster.",
		Why:      "Preflight's restricted-network check needs the annotation, and the console filters by it. It also wants operand images in RELATED_IMAGE_ variables; having none is a warning, since an operator may have no operands.",
		Remedy:   "Set features.operators.openshift.io/disconnected: \"true\".",
		Profiles: disconnected,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			legacy := strings.ToLower(csv.Annotations["operators.openshift.io/infrastructure-features"])
			if csv.Annotations[featurePrefix+"disconnected"] != "true" && !strings.Contains(legacy, `"disconnected"`) {
				p.Reportf(csv.Annotation(featurePrefix+"disconnected"), "the CSV does not declare support for disconnected clusters")
			}
			if !slices.ContainsFunc(imagesInUse(p), func(used image) bool { return used.at.Field.Last() == "value" }) {
				p.Reportf(csv.At(bundle.DeploymentsField), "no container has a %s variable", relatedImagePrefix).As(finding.Advice).
					Helpf("Pass each operand's image in a %s<NAME> variable, so that it is mirrored.", relatedImagePrefix)
			}
		}),
	})
}
