package publish

import (
	"fmt"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/kube-version-range",
		Impact:   finding.Publish,
		Summary:  "minKubeVersion is above the Kubernetes of an OpenShift release that the bundle is published for.",
		Why:      "The bundle would be offered to clusters on which it stays Pending. Without com.redhat.openshift.versions it is published for every release.",
		Remedy:   "Start com.redhat.openshift.versions at a release that is new enough.",
		Profiles: []rule.Profile{rule.OperatorHub, rule.OpenShift},
		Check: rule.OnLayout(func(p *rule.Pass, b *bundle.Bundle) {
			minimum, at := b.MinKubeVersion(), b.AnnotationAt(bundle.OpenShiftVersionsKey)
			selected, wellFormed := b.OpenShiftRange()
			_, present := b.Annotations[bundle.OpenShiftVersionsKey]
			help := fmt.Sprintf("Set `%s: v%s`.", bundle.OpenShiftVersionsKey, max(minimum.OpenShift(), 1))
			switch {
			case minimum == 0 || usesCatalogTemplates(p):
			case !present && !p.Under(rule.OpenShift):
				p.Reportf(at, "minKubeVersion is %s, but nothing limits the OpenShift releases that the bundle is published for", minimum).Helpf("%s", help)
			case wellFormed && selected.From.Kubernetes() < minimum:
				p.Reportf(at, "the bundle is published for OpenShift %s, whose Kubernetes %s is below minKubeVersion %s", selected.From, selected.From.Kubernetes(), minimum).Helpf("%s", help)
			}
		}),
	})
}
