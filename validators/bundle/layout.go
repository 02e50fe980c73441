package bundle

import (
	"path"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/layout",
		Impact:  finding.Install,
		Summary: "manifests/ or metadata/ is missing, or holds a folder or a hidden file.",
		Why:     "OLM's unpack job fails on a folder in either. operator-sdk refuses a hidden file, and opm skips it although OLM installs it.",
		Remedy:  "Keep only visible files, directly in manifests/ and metadata/.",
		Check:   rule.OnLayout(checkLayout),
	})
}

func checkLayout(p *rule.Pass, b *bundle.Bundle) {
	for _, unread := range b.Unread {
		at := finding.Location{File: unread.Name}
		switch {
		case unread.Obstacle == bundle.Missing:
			p.Reportf(at, "%s", unread.Reason).Helpf("Give the folder that holds manifests/ and metadata/; `make bundle` writes both.")
		case unread.Obstacle == bundle.Subdirectory && (path.Dir(unread.Name) == bundle.ManifestsDir || p.OLM() == olm.V0):
			p.Reportf(at, "%s, which OLM cannot unpack", unread.Reason).Helpf("Move its files up into %s/, or out of the bundle.", path.Dir(unread.Name))
		}
	}
	for _, file := range b.Manifests {
		if strings.HasPrefix(path.Base(file.Name), ".") {
			p.Reportf(file.At(), "operator-sdk refuses a hidden file in manifests/").As(finding.Publish).
				Helpf("Delete the file, or rename it without the leading dot.")
		}
	}
}
