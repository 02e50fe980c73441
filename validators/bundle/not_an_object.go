package bundle

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/not-an-object",
		Impact:  finding.Install,
		Summary: "A manifest holds no Kubernetes object, or an input holds nothing at all.",
		Why:     "OLM v0 drops a manifest without a kind, and fails on one that has only comments. OLM v1, operator-sdk and kubectl refuse both.",
		Remedy:  "Give the object an apiVersion and a kind, or remove the file.",
		Check:   rule.OnInput(checkObjects),
	})
}

func checkObjects(p *rule.Pass, b *bundle.Bundle) {
	for _, file := range b.Manifests {
		objects := manifest.Flatten(file.Objects())
		for _, object := range objects {
			checkObject(p, object)
		}
		if len(file.Objects()) == 0 && !file.Broken() && b.Form != bundle.Plain && !strings.HasPrefix(path.Base(file.Name), ".") {
			found := p.Reportf(file.At(), "the file holds no object").Helpf("Delete the file, or restore what it held.")
			// An emptied CSV is why the bundle has none.
			if b.CSV != nil && (len(file.Data) == 0 || p.OLM() == olm.V1) {
				found.As(finding.Publish)
			}
		}
	}
	if b.Form == bundle.Plain && len(b.Objects) == 0 && !b.Incomplete() {
		at := finding.Location{File: "."}
		if len(b.Manifests) == 1 {
			at = b.Manifests[0].At()
		}
		found := p.Reportf(at, "the input holds no Kubernetes object, so there is nothing to check").
			Helpf("Give a bundle's folder, or YAML or JSON manifests. If a command produced this input, see whether it failed.")
		if slices.ContainsFunc(b.Manifests, func(file *manifest.File) bool { return bytes.Contains(file.Data, []byte("olm.package")) }) {
			found.Helpf("This looks like a file-based catalog; run `bundlevet audit` on it.")
		}
	}
}

func checkObject(p *rule.Pass, object *manifest.Object) {
	if object.Kind != "" {
		return
	}
	meant := slices.ContainsFunc([]finding.Path{"apiVersion", "kind", "metadata", "spec"}, func(key finding.Path) bool { return object.Lookup(key) != nil })
	switch {
	case meant:
		p.Reportf(object.At("kind"), "the object has no kind")
	case p.Bundle.Form == bundle.Plain && len(p.Bundle.Manifests) > 1:
		// Folders of manifests often hold values files and the like.
		p.Skipf("%s holds a document that is not a Kubernetes object", object.File)
	case p.Bundle.Form != bundle.Plain || len(p.Bundle.Objects) > 0:
		p.Reportf(object.At(""), "this is not a Kubernetes object").As(dropped(p, false)).Helpf("Move it out of the manifests.")
	}
}
