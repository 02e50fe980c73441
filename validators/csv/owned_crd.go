package csv

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/owned-crd",
		Impact:  finding.Install,
		Summary: "An owned CRD or version is not in the bundle, or is not served.",
		Why:     "OLM v0 looks each CRD up by name, and leaves the CSV Pending until it serves the version of the last entry with that name. OLM v1 needs only the CRD. operator-sdk wants every entry to match.",
		Remedy:  "Make the entry's name, version and kind match a CRD in manifests/.",
		Check:   rule.OnDescription(checkOwnedCRDs),
	})
}

func checkOwnedCRDs(p *rule.Pass, csv *bundle.CSV) {
	for i, required := range csv.Spec.CustomResourceDefinitions.Required {
		if !strings.Contains(required.Name, ".") {
			reportNoGroup(p, csv.At(bundle.RequiredCRDsField.Index(i)), required.Name)
		}
	}
	owned := csv.Spec.CustomResourceDefinitions.Owned
	last := map[string]int{}
	for i, entry := range owned {
		last[entry.Name] = i
	}
	for i, entry := range owned {
		at, definition := csv.At(bundle.OwnedCRDsField.Index(i)), p.Bundle.CRD(entry.Name)
		switch {
		case !strings.Contains(entry.Name, "."):
			reportNoGroup(p, at, entry.Name)
		case definition != nil:
			checkOwnedVersion(p, at, entry, definition, last[entry.Name] == i)
		case p.Bundle.Incomplete() || p.Bundle.Form == bundle.Described:
			p.Skipf("not every manifest could be read, so an owned CRD may be among those")
		case last[entry.Name] == i:
			var names []string
			for _, other := range p.Bundle.CRDs {
				names = append(names, other.Name)
			}
			p.Reportf(at.Key("name"), "the CSV owns CRD %s, which is not in the bundle%s", entry.Name, words.Hint(entry.Name, names))
		}
	}
}

func reportNoGroup(p *rule.Pass, at finding.Location, name string) {
	p.Reportf(at.Key("name"), "the CRD name %q has no group", name).Helpf("Write it as plural.group, such as widgets.tools.example.com.")
}

func checkOwnedVersion(p *rule.Pass, at finding.Location, entry v1alpha1.CRDDescription, definition *crd.CRD, countsForOLM bool) {
	countsForOLM = countsForOLM && p.OLM() == olm.V0
	switch version, index := definition.Version(entry.Version); {
	case len(definition.Spec.Versions) == 0:
		// The CRD is refused for that.
	case version == nil:
		found := p.Reportf(at.Key("version"), "the CSV owns version %q of %s, which the CRD does not define", entry.Version, entry.Name).
			See(definition.At("spec.versions"), "the CRD's versions")
		if !countsForOLM {
			found.As(finding.Publish)
		}
	case !version.Served && countsForOLM:
		p.Reportf(at.Key("version"), "the CSV owns version %s of %s, which is not served, so the CSV stays Pending", entry.Version, entry.Name).
			See(definition.At(finding.Path("spec.versions").Index(index).Key("served")), "not served").
			Helpf("Serve the version, or list a served one after this entry: only the last entry of a CRD counts.")
	case entry.Kind != definition.Spec.Names.Kind:
		p.Reportf(at.Key("kind"), "the CSV gives %s the kind %q, but the CRD's is %q", entry.Name, entry.Kind, definition.Spec.Names.Kind).
			As(finding.Publish).See(definition.At("spec.names.kind"), "the CRD's kind")
	}
}
