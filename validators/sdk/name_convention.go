package sdk

import (
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "sdk/name-convention",
		Impact:   finding.Advice,
		Summary:  "The CSV is not named <operator>.v<version>.",
		Why:      "Tools and people read the version from the name. With spec.release, the name must be <package>-v<version>-<release>, and anything else is an error.",
		Remedy:   "Name the CSV like memcached-operator.v0.0.1.",
		Fallback: true,
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			trimmed := v1alpha1.ClusterServiceVersion{Spec: v1alpha1.ClusterServiceVersionSpec{Version: csv.Spec.Version, Release: csv.Spec.Release}}
			trimmed.Name = csv.Name
			if len(csv.Spec.Release.Release) > 0 {
				for _, detail := range saying(askAbout(sdkvalidation.BundleValidator, &manifests.Bundle{Name: csv.Name, Package: p.Bundle.Package(), CSV: &trimmed}), "release versioning") {
					p.Reportf(csv.At("metadata.name"), "%s", detail).As(finding.Publish).Helpf("Give the CSV the expected name.")
				}
			} else if len(saying(ask(sdkvalidation.GoodPracticesValidator, trimmed), "metadata.Name")) > 0 {
				p.Reportf(csv.At("metadata.name"), "the CSV's name, %s, is not of the form <operator>.v<version>", csv.Name)
			}
		}),
	})
}
