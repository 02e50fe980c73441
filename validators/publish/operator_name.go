package publish

import (
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/operator-name",
		Impact:   finding.Publish,
		Summary:  "The package annotation, the CSV's name and the package's folder disagree.",
		Why:      "The community pipeline wants one name throughout. It fails a first bundle that differs, and a later one that departs from its siblings; a long-standing difference is a warning.",
		Remedy:   "Use one name for the folder, the package annotation and the start of the CSV's name.",
		Profiles: operatorHub,
		Check:    rule.OnCSV(checkOperatorName),
	})
}

func checkOperatorName(p *rule.Pass, csv *bundle.CSV) {
	prefix, _, dotted := strings.Cut(csv.Name, ".")
	name, nameAt := p.Bundle.Package(), p.Bundle.AnnotationAt(bundle.PackageKey)
	if !dotted {
		p.Reportf(csv.At("metadata.name"), "the CSV's name has no dot between the operator and the version")
		return
	}
	var packages, prefixes []string
	if p.Package != nil {
		for _, sibling := range p.Package.Releases {
			if siblingPrefix, _, _ := strings.Cut(sibling.Name, "."); sibling != p.Release && sibling.Name != "" {
				packages, prefixes = append(packages, sibling.Package), append(prefixes, siblingPrefix)
			}
		}
	}
	ifEstablished := finding.Publish
	if len(packages) > 0 {
		ifEstablished = finding.Advice
	}
	compareWithSiblings(p, nameAt, "package", name, packages)
	compareWithSiblings(p, csv.At("metadata.name"), "CSV name prefix", prefix, prefixes)
	if name != "" && name != prefix {
		p.Reportf(nameAt, "the package is %s, but the CSV's name starts with %s", name, prefix).As(ifEstablished)
	}
	if name != "" && p.Package != nil && p.Package.CI != nil && name != p.Package.Name {
		p.Reportf(nameAt, "the package is %s, but its folder is %s", name, p.Package.Name).As(ifEstablished)
	}
}

func compareWithSiblings(p *rule.Pass, at finding.Location, what, own string, others []string) {
	others = slices.Compact(slices.Sorted(slices.Values(others)))
	if len(others) == 0 || len(others) == 1 && others[0] == own {
		return
	}
	found := p.Reportf(at, "the %s is %s, but the package's other bundles use %s", what, own, words.List(others))
	if len(others) > 1 && (what == "package" || usesCatalogTemplates(p)) {
		found.As(finding.Advice)
	}
}
