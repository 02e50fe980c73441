package bundle

import (
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/csv-count",
		Impact:  finding.Install,
		Summary: "The bundle has no ClusterServiceVersion, or more than one.",
		Why:     "Without one there is nothing to install. Of several, opm describes the first and OLM installs the last.",
		Remedy:  "Keep exactly one ClusterServiceVersion in manifests/.",
		Check:   rule.OnBundle(checkCSVCount),
	})
}

func checkCSVCount(p *rule.Pass, b *bundle.Bundle) {
	if b.CSV == nil {
		// A file that cannot be read, or an object without a kind, is the likelier cause, and has its own finding.
		kindless := slices.ContainsFunc(b.Manifests, func(file *manifest.File) bool {
			return strings.Contains(file.Name, "clusterserviceversion") && !slices.ContainsFunc(file.Objects(), func(o *manifest.Object) bool { return o.Kind != "" })
		})
		if !b.Incomplete() && !kindless {
			p.Reportf(finding.Location{File: bundle.ManifestsDir}, "the bundle has no ClusterServiceVersion").
				Helpf("Add one to manifests/; `operator-sdk generate bundle` writes it.")
		}
		return
	}
	for _, other := range b.CSVs[:len(b.CSVs)-1] {
		p.Reportf(other.At("kind"), "a second ClusterServiceVersion: OLM installs the one in %s and drops this one", b.CSV.File).
			See(b.CSV.At("metadata.name"), "the one that is installed")
	}
}
