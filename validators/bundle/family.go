// Package bundle holds the rules about files, folders and metadata.
package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// dropped is the impact of a file that OLM v0 passes over. The operator installs without it, which matters
// only if it was meant to be an object; operator-sdk and OLM v1 refuse it either way.
func dropped(p *rule.Pass, meantAsObject bool) finding.Impact {
	if meantAsObject || p.Bundle.Form == bundle.Plain || p.OLM() == olm.V1 {
		return finding.Install
	}
	return finding.Publish
}

// readMetadata returns the metadata files that opm or OLM is meant to read, going by their names.
func readMetadata(b *bundle.Bundle) []*manifest.File {
	return slices.DeleteFunc(slices.Clone(b.MetadataFiles), func(file *manifest.File) bool {
		name := path.Base(file.Name)
		return file.Name != bundle.AnnotationsFile && !strings.HasPrefix(name, "dependenc") && !strings.HasPrefix(name, "propert")
	})
}
