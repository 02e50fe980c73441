package bundle

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/empty-first-document",
		Impact:  finding.Install,
		Summary: "A comment or blank line stands above a file's first `---`.",
		Why:     "Kubernetes' reader takes what is above the marker for an empty document. OLM v0, opm and operator-sdk read only that one, and so lose the real content.",
		Remedy:  "Delete the `---` line, or move it to the very top of the file.",
		Check:   rule.OnBundle(checkFirstDocuments),
	})
}

func checkFirstDocuments(p *rule.Pass, b *bundle.Bundle) {
	for _, file := range slices.Concat(b.Manifests, readMetadata(b)) {
		objects := file.Objects()
		if len(objects) == 0 || !file.Documents[0].Empty() {
			continue
		}
		marker := finding.Location{File: file.Name, Line: file.Documents[1].Line - 1, Column: 1}
		found := p.Reportf(marker, "what stands above this --- counts as an empty first document, and the rest of the file is not read")
		// OLM v1 reads every document, but the bundle has to get through opm first.
		if p.OLM() == olm.V1 {
			found.As(finding.Publish)
		}
	}
}
