package crd

import (
	"bytes"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// UnquotedEnums returns the enum entries of string fields that are booleans or numbers.
func (d *Definition) UnquotedEnums() []finding.Path {
	if !d.mayHaveUnquotedEnum {
		return nil
	}
	var paths []finding.Path
	for _, version := range d.Spec.Versions {
		for node := range d.Root(version.Name).All() {
			for i, value := range node.Enum {
				switch value.(type) {
				case bool, int64, float64:
					if node.Type == "string" {
						paths = append(paths, node.Path().Key("enum").Index(i))
					}
				}
			}
		}
	}
	return paths
}

// hasBareEnumEntry looks in compact JSON for an enum with an entry that is not a string, which is rare.
func hasBareEnumEntry(definition []byte) bool {
	for {
		_, rest, found := bytes.Cut(definition, []byte(`"enum":[`))
		if !found {
			return false
		}
		entries, _, _ := bytes.Cut(rest, []byte(`"]`))
		if !bytes.HasPrefix(entries, []byte(`"`)) || bytes.Count(entries, []byte(`",`)) != bytes.Count(entries, []byte(`","`)) {
			return true
		}
		definition = rest
	}
}
