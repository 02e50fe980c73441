package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/opm-validate",
		Impact:  finding.Publish,
		Summary: "`opm validate` refuses the package.",
		Why:     "This is operator-registry's own model: names, duplicates, the default channel, entries without bundles and bundles without entries, stranded bundles, olm.package properties and deprecations. It stops at the first fault of some kinds.",
		Remedy:  "Change the entry as the message says.",
		Check:   onListing(checkModel),
	})
}

func checkModel(p *rule.Pass, pkg *catalog.Package) {
	if len(pkg.Listing.Faults) > 0 {
		p.Skipf("part of the package cannot be loaded")
		return
	}
	// Skip ranges have a rule of their own, with the place of each.
	config := pkg.Listing.Config
	config.Channels = slices.Clone(config.Channels)
	for i := range config.Channels {
		config.Channels[i].Entries = slices.Clone(config.Channels[i].Entries)
		for j := range config.Channels[i].Entries {
			config.Channels[i].Entries[j].SkipRange = ""
		}
	}
	_, err := declcfg.ConvertToModel(config)
	if err == nil {
		return
	}
	for _, complaint := range complaintsIn(err.Error()) {
		if !strings.Contains(complaint.text, "channel head") && !strings.Contains(complaint.text, "detected cycle") {
			p.Reportf(complaint.place(pkg), "opm refuses %s: %s", cmp.Or(complaint.subject, "the package"), complaint.text)
		}
	}
}

// complaint is a leaf of opm's tree of errors. subject is the nearest branch, such as `channel "stable"`.
type complaint struct{ subject, text string }

func complaintsIn(tree string) []complaint {
	var complaints []complaint
	// subjects holds the open branches, by depth.
	var subjects []string
	for line := range strings.Lines(tree) {
		text := strings.TrimLeft(line, "│├└─ ")
		depth := min(utf8.RuneCountInString(line[:len(line)-len(text)])/4, len(subjects))
		text, subjects = strings.TrimSpace(text), subjects[:depth]
		if branch, isBranch := strings.CutSuffix(text, ":"); isBranch {
			subjects = append(subjects, strings.TrimPrefix(branch, "invalid "))
		} else if depth > 0 {
			complaints = append(complaints, complaint{subjects[depth-1], text})
		} else {
			complaints = append(complaints, complaint{text: text})
		}
	}
	return complaints
}

// place finds what a complaint is about, by the names in it.
func (c complaint) place(pkg *catalog.Package) finding.Location {
	named := strings.FieldsFunc(c.subject+" "+c.text, func(r rune) bool { return strings.ContainsRune(` "[]{},:`, r) })
	if strings.Contains(c.text, "stranded") || strings.Contains(c.text, "entry") || strings.Contains(c.text, "no olm.bundle") {
		for _, channel := range pkg.Channels {
			for _, entry := range slices.Backward(channel.Entries) {
				if slices.Contains(named, entry.Name) && (slices.Contains(named, channel.Name) || pkg.Release(entry.Name) == nil) && !strings.Contains(c.text, "deprecat") {
					return entry.At
				}
			}
		}
	}
	var schemas []string
	switch {
	case strings.Contains(c.text, "deprecat"):
		schemas = []string{declcfg.SchemaDeprecation}
	case strings.Contains(c.text, "default channel") || strings.HasPrefix(c.subject, "package") && strings.Contains(c.text, "channel"):
	default:
		schemas = []string{declcfg.SchemaBundle, declcfg.SchemaChannel}
	}
	for _, kind := range append(schemas, declcfg.SchemaPackage) {
		// Of two blobs with one name, the later is the duplicate.
		for _, blob := range slices.Backward(pkg.Listing.Blobs) {
			if blob.Schema == kind && (slices.Contains(named, blob.Name) || kind == declcfg.SchemaDeprecation || kind == declcfg.SchemaPackage) {
				return blob.At.Key(keyFor(kind, c))
			}
		}
	}
	return pkg.Listing.Blobs[0].At
}

func keyFor(kind string, c complaint) string {
	switch {
	case kind == declcfg.SchemaDeprecation:
		return "entries"
	case kind == declcfg.SchemaPackage && strings.Contains(c.subject+c.text, "channel"):
		return "defaultChannel"
	default:
		return "name"
	}
}
