package bundle

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/dependencies",
		Impact:  finding.Install,
		Summary: "A dependency is malformed.",
		Why:     "OLM v0 cannot resolve a Subscription when a range or constraint does not parse, and opm drops a file that it cannot decode.",
		Remedy:  "Write each entry as a type (olm.package, olm.gvk, olm.label or olm.constraint) and a value.",
		Check:   rule.OnLayout(checkDependencies),
	})
}

func checkDependencies(p *rule.Pass, b *bundle.Bundle) {
	checkListFile(p, "dependenc", "dependencies")
	for _, dependency := range b.Dependencies {
		at := dependency.Entry.At("value")
		var value struct{ Group, Version, Kind, PackageName, Label string }
		if dependency.Type != constraints.OLMConstraintType && json.Unmarshal(dependency.Value, &value) != nil {
			p.Reportf(at, "the dependency needs a type, and a value that is a map of strings").As(finding.Publish).
				Helpf("Give it both, and quote any version that looks like a number.")
			continue
		}
		switch dependency.Type {
		case property.TypePackage:
			if fault := catalog.RangeFault(value.Version); fault != "" || value.PackageName == "" {
				p.Reportf(at.Key("version"), "an olm.package dependency needs a packageName and a range of versions: %s", cmp.Or(fault, "packageName is empty")).
					Helpf("Write the value as {packageName: etcd, version: \">=0.9.0\"}.")
			}
		case property.TypeGVK:
			if value.Group == "" || value.Version == "" || value.Kind == "" {
				p.Reportf(at, "an olm.gvk dependency needs a group, a version and a kind").As(finding.Publish)
			}
		case "olm.label":
			if value.Label == "" {
				p.Reportf(at, "an olm.label dependency needs a label").As(finding.Publish)
			}
		case constraints.OLMConstraintType:
			checkConstraintDependency(p, dependency)
		default:
			known := []string{property.TypePackage, property.TypeGVK, "olm.label", constraints.OLMConstraintType}
			p.Reportf(dependency.Entry.At("type"), "unknown dependency type %q%s", dependency.Type, words.Hint(dependency.Type, known)).As(finding.Publish)
		}
	}
}

func checkConstraintDependency(p *rule.Pass, dependency bundle.Property) {
	if fault := catalog.PropertyFault(dependency.Type, dependency.Value); fault != "" {
		p.Reportf(dependency.Entry.At("value"), "%s", fault).Helpf("Correct the constraint.")
	} else if dependency.Entry.Lookup("value.cel") == nil {
		p.Reportf(dependency.Entry.At("value"), "operator-sdk accepts only a CEL olm.constraint in this file, though OLM accepts any").
			As(finding.Publish).Helpf("Move the constraint to %s.", bundle.PropertiesFile)
	}
}

// checkListFile reports a metadata file that is named for a list and does not hold one.
func checkListFile(p *rule.Pass, namePrefix string, key finding.Path) {
	for _, file := range p.Bundle.MetadataFiles {
		if !strings.HasPrefix(path.Base(file.Name), namePrefix) || file.Broken() {
			continue
		}
		objects := file.Objects()
		if len(objects) == 0 {
			if len(file.Data) > 0 {
				p.Reportf(file.At(), "the file holds only comments, on which operator-sdk crashes").As(finding.Publish).Helpf("Delete the file.")
			}
			continue
		}
		entries, _ := objects[0].Lookup("").(map[string]any)
		_, hasKey := entries[string(key)]
		switch value := objects[0].Lookup(key).(type) {
		case []any:
		default:
			if value != nil || !hasKey && string(objects[0].JSON) != "{}" {
				p.Reportf(objects[0].At(key), "the file has no list under the key %q, so opm silently drops all of it", key).
					Helpf("Put the entries in a list under `%s:`.", key)
			}
		}
	}
}
