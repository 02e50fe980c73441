package csv

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/crd-description",
		Impact:  finding.Publish,
		Summary: "An owned or required CRD has no description.",
		Why:     "Catalogs and the console show the description beside each API.",
		Remedy:  "Add a description to the entry. In an operator-sdk project it comes from the comment above the Go type, or from the CSV in config/manifests/bases.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			checkDescriptions(p, csv, "owned", bundle.OwnedCRDsField, csv.Spec.CustomResourceDefinitions.Owned)
			checkDescriptions(p, csv, "required", bundle.RequiredCRDsField, csv.Spec.CustomResourceDefinitions.Required)
		}),
	})
}

func checkDescriptions(p *rule.Pass, csv *bundle.CSV, relation string, list finding.Path, entries []v1alpha1.CRDDescription) {
	for i, entry := range entries {
		if strings.TrimSpace(entry.Description) != "" {
			continue
		}
		found := p.Reportf(csv.At(list.Index(i).Key("description")), "%s CRD %s has no description", relation, entry.Name)
		if definition := p.Bundle.CRD(entry.Name); definition != nil {
			if text := definition.Description(entry.Version); text != "" {
				found.WithFix(finding.Fix{Action: finding.SetString, Value: text})
			}
		}
	}
}
