package csv

import (
	"bytes"
	"cmp"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:         "csv/max-openshift-version",
		Impact:     finding.Advice,
		Summary:    "olm.maxOpenShiftVersion is repeated, empty or malformed.",
		Why:        "OLM then blocks every minor upgrade of the OpenShift cluster, until the operator is removed.",
		Remedy:     "Give the property once, as a quoted major.minor such as \"4.20\".",
		EnforcedBy: []rule.Profile{rule.OpenShift},
		Check:      rule.OnDescription(checkMaxOpenShift),
	})
}

func checkMaxOpenShift(p *rule.Pass, _ *bundle.CSV) {
	var first *manifest.Object
	for _, declared := range p.Bundle.Properties {
		// A catalog repeats the annotation's properties as its own.
		if declared.Type != bundle.MaxOpenShiftProperty || p.Bundle.Form != bundle.Folder && declared.Entry.File != bundle.PropertiesFile {
			continue
		}
		at, typed := declared.Entry.At("value"), declared.Text()
		if declared.Entry.File == bundle.PropertiesFile && !bytes.HasPrefix(declared.Value, []byte(`"`)) {
			typed = declared.Entry.Typed("value")
		}
		switch _, err := bundle.ParseMaxOpenShift(declared.Text()); {
		case first != nil:
			p.Reportf(at, "olm.maxOpenShiftVersion is given twice").See(first.At("value"), "the first")
		case err != nil:
			p.Reportf(at, "olm.maxOpenShiftVersion is malformed: %v", err)
		case typed != declared.Text():
			p.Reportf(at, "unquoted %s is read as %s", typed, declared.Text()).WithFix(finding.Fix{Action: finding.Quote})
		}
		first = cmp.Or(first, declared.Entry)
	}
}
