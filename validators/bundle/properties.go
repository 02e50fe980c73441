package bundle

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/properties",
		Impact:  finding.Install,
		Summary: "A property is malformed.",
		Why:     "OLM v0 cannot resolve a Subscription when a required range or a constraint does not parse. opm drops an olm.properties annotation that is not a JSON list, and OLM v1 refuses it.",
		Remedy:  "Write each property as a type and a value that suits it.",
		Check:   rule.OnDescription(checkProperties),
	})
}

func checkProperties(p *rule.Pass, csv *bundle.CSV) {
	b := p.Bundle
	checkListFile(p, "propert", "properties")
	if b.PropertiesErr != nil {
		at := csv.AtJSONError(csv.Annotation(bundle.PropertiesAnnotation).Field, csv.Annotations[bundle.PropertiesAnnotation])
		found := p.Reportf(at, "olm.properties is not a JSON list: %s", manifest.ExplainJSON(b.PropertiesErr)).
			Helpf(`Write it as '[{"type": "olm.maxOpenShiftVersion", "value": "4.20"}]', or move the properties to %s.`, bundle.PropertiesFile)
		if p.OLM() == olm.V0 {
			found.As(finding.Advice)
		}
	}
	for _, declared := range b.Properties {
		// A catalog's own properties are checked with the catalog.
		if b.Form != bundle.Folder && declared.Entry.File == bundle.PropertiesFile {
			continue
		}
		if declared.Type == "" || len(declared.Value) == 0 {
			p.Reportf(declared.Entry.At(""), "a property needs a type and a value").As(finding.Publish)
		} else if fault := catalog.PropertyFault(declared.Type, declared.Value); fault != "" {
			p.Reportf(declared.Entry.At("value"), "%s", fault)
		}
	}
}
