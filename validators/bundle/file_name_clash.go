package bundle

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/file-name-clash",
		Impact:  finding.Install,
		Summary: "Two file names become one when OLM unpacks the bundle.",
		Why:     "OLM v0 copies the files into a ConfigMap, turning each character other than a letter, a digit, `-`, `_` or `.` into `-`. One file then overwrites the other.",
		Remedy:  "Rename one of the files.",
		OLM:     olm.V0,
		Check:   rule.OnLayout(checkFileNames),
	})
}

func checkFileNames(p *rule.Pass, b *bundle.Bundle) {
	byKey := map[string]*manifest.File{}
	for _, file := range slices.Concat(b.Manifests, b.MetadataFiles) {
		key := strings.Map(func(r rune) rune {
			if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.') {
				return r
			}
			return '-'
		}, path.Base(file.Name))
		if lost := byKey[key]; lost != nil {
			p.Reportf(lost.At(), "this file is overwritten by %s, since OLM unpacks both as %s", file.Name, key).See(file.At(), "the file that wins")
		}
		byKey[key] = file
	}
}
