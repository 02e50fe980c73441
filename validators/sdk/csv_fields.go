package sdk

import (
	"maps"
	"strings"

	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "sdk/csv-fields",
		Impact:   finding.Publish,
		Summary:  "The CSV lacks a field that operator-sdk requires, or has a malformed replaces or annotation key.",
		Why:      "operator-sdk's default validators refuse the bundle. OLM ignores an olm.* annotation whose key is in the wrong case.",
		Remedy:   "Change the field as the message says.",
		Fallback: true,
		Check:    rule.OnCSV(checkCSVFields),
	})
}

// requiredFields maps the validator's Go names to the CSV's. Its other required fields are install faults.
var requiredFields = map[string]finding.Path{"Spec.DisplayName": "spec.displayName", "Spec.Cleanup.Enabled": "spec.cleanup.enabled"}

func checkCSVFields(p *rule.Pass, csv *bundle.CSV) {
	// The examples have rules of their own, and the validator would decode them twice more.
	trimmed := *csv.Decoded
	trimmed.Annotations = maps.Clone(trimmed.Annotations)
	delete(trimmed.Annotations, "alm-examples")
	delete(trimmed.Annotations, "olm.examples")
	answers := ask(sdkvalidation.ClusterServiceVersionValidator, trimmed)
	for _, answer := range answers {
		if path, known := requiredFields[answer.Field]; known {
			p.Reportf(csv.At(path), "the CSV has no %s", path).Helpf("Set %s.", path)
		}
	}
	if len(saying(answers, "spec.replaces")) > 0 {
		p.Reportf(csv.At("spec.replaces"), "%q cannot be the name of a CSV", csv.Spec.Replaces).Helpf("Give the previous CSV's metadata.name.")
	}
	for _, detail := range saying(answers, "uses wrong case") {
		at := csv.Annotation(strings.Fields(detail)[2])
		at.OnKey = true
		p.Reportf(at, "%s", strings.TrimPrefix(detail, "provided ")).Helpf("Correct the key's case.")
	}
}
