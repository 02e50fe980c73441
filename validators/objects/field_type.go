package objects

import (
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/field-type",
		Impact:  finding.Install,
		Summary: "A value has the wrong type, such as an unquoted `4.10` or `on` where text belongs.",
		Why:     "OLM and the API server decode each object into a Go type, and fail on a value that does not fit.",
		Remedy:  "Give the field a value of the right type.",
		Check: rule.OnInput(func(p *rule.Pass, _ *bundle.Bundle) {
			eachMismatch(p, func(o *manifest.Object, m manifest.Mismatch) { checkType(p, o, m) })
		}),
	})
}

func checkType(p *rule.Pass, object *manifest.Object, mismatch manifest.Mismatch) {
	if !mismatch.Fatal() {
		return
	}
	at := object.At(mismatch.Field)
	found := p.Reportf(at, "%s", object.Explain(mismatch)).Explaining(at)
	switch {
	case mismatch.Kind == manifest.NotAString:
		found.Helpf("Put the value in quotes.").WithFix(finding.Fix{Action: finding.Quote})
	case object.IsSecret() && mismatch.Field.Within("data"):
		found.Helpf("Encode the value in base64, or move it to stringData.")
	case mismatch.Got == "a string" && !strings.Contains(mismatch.Want, "map") && !strings.Contains(mismatch.Want, "list"):
		found.Helpf("Write it as %s, without quotes.", mismatch.Want)
	case mismatch.Kind == manifest.WrongType:
		found.Helpf("Write it as %s; check the indentation and any leading dash.", mismatch.Want)
	}
}
