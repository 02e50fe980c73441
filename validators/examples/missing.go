package examples

import (
	"cmp"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "examples/missing",
		Impact:  finding.Advice,
		Summary: "An owned API has no example.",
		Why:     "The console then offers an empty form for it.",
		Remedy:  "Add a sample to the alm-examples annotation (through config/samples, in an operator-sdk project).",
		Check:   rule.OnDescription(checkMissing),
	})
}

func checkMissing(p *rule.Pass, csv *bundle.CSV) {
	examples := p.Bundle.Examples()
	if _, both := csv.Annotations["olm.examples"]; both && examples.Annotation != "olm.examples" {
		p.Reportf(csv.Annotation("olm.examples"), "olm.examples is ignored, since alm-examples is there too").
			Helpf("Merge it into alm-examples.").ShownBySDK = true
	}
	if examples.Err != nil {
		return
	}
	var lacking []string
	var first finding.Path
	for _, api := range csv.OwnedAPIs() {
		if !slices.ContainsFunc(examples.Objects, func(example *manifest.Object) bool { return example.GroupVersionKind() == api.GroupVersionKind }) {
			lacking, first = append(lacking, api.Kind+" "+api.Version), cmp.Or(first, api.Field)
		}
	}
	if len(lacking) > 0 {
		p.Reportf(csv.At(first), "alm-examples has no example of %s", words.List(lacking)).ShownBySDK = true
	}
}
