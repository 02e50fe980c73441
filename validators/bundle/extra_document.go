package bundle

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/extra-document",
		Impact:  finding.Install,
		Summary: "A manifest holds a second object, or a List.",
		Why:     "OLM v0 installs only the first document of each file and silently drops the rest. It does not unpack a List.",
		Remedy:  "Move the object to a file of its own.",
		Check:   rule.OnBundle(checkExtraDocuments),
	})
}

func checkExtraDocuments(p *rule.Pass, b *bundle.Bundle) {
	for _, file := range b.Manifests {
		for i, object := range file.Objects() {
			switch {
			case object.IsList() && p.OLM() == olm.V0:
				p.Reportf(object.At("kind"), "OLM v0 cannot install the items of a %s", object.Kind).Helpf("Put each item in a file of its own.")
			case object.IsList():
				p.Reportf(object.At("kind"), "operator-sdk and opm do not unpack a %s", object.Kind).As(finding.Publish).Helpf("Put each item in a file of its own.")
			case i > 0 && object.Kind != "" && p.OLM() == olm.V0:
				p.Reportf(object.At(""), "%s %s is never installed: OLM v0 reads only the first document of a file", object.Kind, object.Name).
					WithFix(finding.Fix{Action: finding.MoveDocument, Value: object.Name + "_" + object.Kind})
			}
		}
	}
	for _, file := range readMetadata(b) {
		if objects := file.Objects(); len(objects) > 1 {
			p.Reportf(objects[1].At(""), "only the first document of a metadata file is read").Helpf("Merge this document into the first.")
		}
	}
}
