package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/example-refused",
		Impact:  finding.Upgrade,
		Summary: "The new schema refuses a resource made from the previous bundle's example.",
		Why:     "Before it updates a CRD, OLM v0 holds every existing resource to the new schema, without the new defaults, and fails the upgrade on the first that does not pass. With a conversion webhook it only warns.",
		Remedy:  "Keep accepting the old value. Make a new field optional, or tighten it with a CEL rule, which OLM does not evaluate.",
		OLM:     olm.V0,
		Check:   rule.OnUpgrade(checkOldExamples),
	})
}

func checkOldExamples(p *rule.Pass, up *rule.Upgrade) {
	reported := map[finding.Location]bool{}
	for old := range rule.Remnants(up, func(f *olm.Footprint) []olm.Remnant[olm.StoredExample] { return f.Examples }) {
		example := old.Value
		definition := p.Bundle.CRD(example.CRD)
		if definition == nil || !definition.Serves(example.Version) || !definition.SchemaAccepted() {
			continue
		}
		errs := definition.Recheck(example.Version, example.Resource)
		slices.SortFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
		for _, err := range errs {
			at := definition.At(constraintOf(definition, example.Version, err))
			if reported[at] {
				continue
			}
			reported[at] = true
			found := p.ReportUpgradef(old.From, old.At.Child(kube.FieldOf(err)), "the previous example", at,
				"the new schema refuses %s %s, made from the previous example: %s: %s", definition.Spec.Names.Kind, example.Name, kube.FieldOf(err), kube.Describe(err))
			if definition.ConvertsByWebhook() {
				found.As(finding.Advice)
			}
		}
	}
}

// constraintOf returns the place in the CRD of the keyword that raised an error.
func constraintOf(definition *crd.CRD, version string, err *field.Error) finding.Path {
	path := kube.FieldOf(err)
	if err.Type == field.ErrorTypeRequired {
		parent, _ := definition.NodeAt(version, path.Parent())
		return parent.Path().Key("required").Index(max(slices.Index(parent.Required, path.Last()), 0))
	}
	node, _ := definition.NodeAt(version, path)
	for _, sign := range [][2]string{
		{"supported values", "enum"}, {"should match", "pattern"}, {"should be less than", "maximum"}, {"should be greater than", "minimum"},
		{"may not be more than", "maxLength"}, {"chars long", "minLength"}, {"must have at most", "maxItems"}, {"at least", "minItems"}, {"must be of type", "type"},
	} {
		if strings.Contains(err.Detail, sign[0]) {
			return node.Path().Key(sign[1])
		}
	}
	return node.Path()
}
