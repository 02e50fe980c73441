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
		ID:      "sdk/operatorhub",
		Impact:  finding.Publish,
		Summary: "The provider, version, icon, a maintainer or a link is missing or malformed.",
		Why:     "operator-sdk's operatorhubv2 validator refuses the bundle, and with it the community catalogs. A missing icon is a warning.",
		Remedy:  "Fill the field in.",
		Check:   rule.OnCSV(checkHubFields),
	})
}

func checkHubFields(p *rule.Pass, csv *bundle.CSV) {
	hub := func(spec v1alpha1.ClusterServiceVersionSpec, phrase string) []string {
		return saying(ask(sdkvalidation.OperatorHubV2Validator, v1alpha1.ClusterServiceVersion{Spec: spec}), phrase)
	}
	spec := csv.Spec
	if len(hub(v1alpha1.ClusterServiceVersionSpec{Provider: spec.Provider}, "Provider")) > 0 {
		p.Reportf(csv.At("spec.provider.name"), "the CSV names no provider").Helpf("Set spec.provider.name.")
	}
	if len(hub(v1alpha1.ClusterServiceVersionSpec{Version: spec.Version}, "Spec.Version")) > 0 {
		p.Reportf(csv.At("spec.version"), "the CSV's version is unset or 0.0.0").Helpf("Set spec.version; in an operator-sdk project, run `make bundle VERSION=0.1.0`.")
	}
	// The validator names no index, so it is shown one entry at a time.
	for i := range spec.Maintainers {
		for _, detail := range hub(v1alpha1.ClusterServiceVersionSpec{Maintainers: spec.Maintainers[i : i+1]}, "Maintainers") {
			p.Reportf(csv.At("spec.maintainers").Index(i), "%s", reword(detail, "maintainer")).Helpf("Give the maintainer a name and a valid email.")
		}
	}
	for i := range spec.Links {
		for _, detail := range hub(v1alpha1.ClusterServiceVersionSpec{Links: spec.Links[i : i+1]}, "Links") {
			p.Reportf(csv.At("spec.links").Index(i), "%s", reword(detail, "link")).Helpf("Give the link a name and a full URL.")
		}
	}
	const iconHelp = "Give spec.icon one entry, with base64data and a mediatype of image/png, image/svg+xml, image/jpeg or image/gif."
	switch {
	case spec.Icon == nil:
		p.Reportf(csv.At("spec.icon"), "the CSV has no icon").As(finding.Advice).Helpf(iconHelp)
	case len(spec.Icon) == 0:
		p.Reportf(csv.At("spec.icon"), "spec.icon is an empty list, on which operator-sdk crashes").Helpf(iconHelp)
	default:
		for _, detail := range hub(v1alpha1.ClusterServiceVersionSpec{Icon: spec.Icon}, "Icon") {
			p.Reportf(csv.At("spec.icon[0]"), "%s", reword(detail, "icon")).Helpf(iconHelp)
		}
	}
}

// reword replaces the Go field that starts a message with the thing that it holds.
func reword(detail, thing string) string {
	_, rest, _ := strings.Cut(detail, " ")
	return "the " + thing + " " + strings.NewReplacer("elements should contain both", "needs both", "should only have one element", "list may have only one entry").Replace(rest)
}
