package examples

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "examples/syntax",
		Impact:  finding.Publish,
		Summary: "alm-examples is not a JSON list of objects.",
		Why:     "operator-sdk refuses the bundle, and the console shows no samples.",
		Remedy:  "Write the annotation as a JSON list of objects, each with an apiVersion and a kind.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			examples := p.Bundle.Examples()
			if examples.Err != nil {
				at := csv.AtJSONError(csv.Annotation(examples.Annotation).Field, csv.Annotations[examples.Annotation])
				p.Reportf(at, "%s is not a JSON list: %s", examples.Annotation, manifest.ExplainJSON(examples.Err))
			}
			for i, example := range examples.Objects {
				if example.Kind == "" {
					p.Reportf(example.At(""), "item %d of %s is not an object with a kind", i, examples.Annotation)
				}
			}
		}),
	})
}
