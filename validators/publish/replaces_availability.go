package publish

import (
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/replaces-availability",
		Impact:   finding.Publish,
		Summary:  "A bundle is published for an OpenShift release that the bundle it replaces is not.",
		Why:      "That release's catalog would hold an edge to a bundle that it lacks, and the community pipeline fails the submission.",
		Remedy:   "Narrow com.redhat.openshift.versions, or replace a bundle that is in the same catalogs.",
		Profiles: operatorHub,
		Check: onCommunityPackage(func(p *rule.Pass, pkg *catalog.Package) {
			// Releases before this one have no catalog any more.
			const oldestCatalog kube.OpenShift = 12
			for _, release := range pkg.Releases {
				replaced := pkg.Release(release.Replaces)
				if replaced == nil || pkg.Mode == catalog.Elsewhere {
					continue
				}
				// An absent or malformed annotation gives the range of every release.
				own, _ := kube.ParseOpenShiftRange(release.OpenShiftVersions)
				theirs, _ := kube.ParseOpenShiftRange(replaced.OpenShiftVersions)
				for each := oldestCatalog; each <= kube.Newest.OpenShift(); each++ {
					if own.Includes(each) && !theirs.Includes(each) {
						p.Reportf(release.At("spec.replaces"), "%s is published for OpenShift %s, but %s, which it replaces, only for %s", release.Name, each, replaced.Name, replaced.OpenShiftVersions)
						break
					}
				}
			}
		}),
	})
}
