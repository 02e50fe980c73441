package bundle

import (
	"bytes"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/duplicate-object",
		Impact:  finding.Install,
		Summary: "Two manifests define the same object.",
		Why:     "OLM v0 applies only the first file's content, OLM v1 refuses the bundle, and with kubectl the last one wins.",
		Remedy:  "Remove or rename one of them.",
		Check:   rule.OnInput(checkDuplicateObjects),
	})
}

func checkDuplicateObjects(p *rule.Pass, b *bundle.Bundle) {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	first := map[identity]*manifest.Object{}
	for _, object := range b.Objects {
		key := identity{kind: object.GroupVersionKind().GroupKind(), name: object.Name}
		if b.Form == bundle.Plain {
			key.namespace = object.Namespace
		}
		earlier := first[key]
		if earlier == nil || object.Name == "" {
			first[key] = object
			continue
		}
		found := p.Reportf(object.At("metadata.name"), "%s %s is also defined in %s", object.Kind, object.Name, earlier.File).
			See(earlier.At("metadata.name"), "the first definition")
		switch {
		case b.Form == bundle.Plain:
			found.As(finding.Advice)
		case p.OLM() == olm.V1:
		case !bytes.Equal(object.JSON, earlier.JSON):
			found.Message += ", and only one of the two takes effect"
		case object.Kind == crd.Kind:
			found.As(finding.Publish).Message += ", which operator-sdk refuses"
		default:
			found.As(finding.Advice)
		}
	}
}
