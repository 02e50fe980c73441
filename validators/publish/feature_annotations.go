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
		ID:       "publish/feature-annotations",
		Impact:   finding.Publish,
		Summary:  "A features.operators.openshift.io annotation is missing, or is not \"true\" or \"false\".",
		Why:      "Preflight's RequiredAnnotations check fails. The console filters operators by these.",
		Remedy:   "Add each annotation to the CSV, as \"true\" or \"false\".",
		Profiles: openShift,
		Check:    rule.OnDescription(checkFeatures),
	})
}

const featurePrefix = "features.operators.openshift.io/"

func checkFeatures(p *rule.Pass, csv *bundle.CSV) {
	required := []string{"disconnected", "fips-compliant", "proxy-aware", "tls-profiles", "token-auth-aws", "token-auth-azure", "token-auth-gcp"}
	var missing []string
	for _, feature := range slices.Concat(required, []string{"cnf", "cni", "csi"}) {
		value, present := csv.Annotations[featurePrefix+feature]
		if !present && slices.Contains(required, feature) {
			missing = append(missing, feature)
		} else if present && value != "true" && value != "false" {
			p.Reportf(csv.Annotation(featurePrefix+feature), `%s%s is %q, not "true" or "false"`, featurePrefix, feature, value)
		}
	}
	if len(missing) > 0 {
		p.Reportf(csv.At("metadata.annotations"), "the CSV lacks the annotations %s{%s}", featurePrefix, strings.Join(missing, ","))
	}
}
