package publish

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/openshift-annotation",
		Impact:   finding.Publish,
		Summary:  "The bundle does not say which OpenShift releases it is for.",
		Why:      "Red Hat's pipelines need com.redhat.openshift.versions to pick the catalogs, and preflight to pick the Kubernetes version.",
		Remedy:   "Add `com.redhat.openshift.versions: v4.16` to metadata/annotations.yaml, with your oldest release.",
		Profiles: openShift,
		Check: rule.OnLayout(func(p *rule.Pass, b *bundle.Bundle) {
			if _, present := b.Annotations[bundle.OpenShiftVersionsKey]; !present && b.AnnotationsObject != nil {
				p.Reportf(b.AnnotationAt(bundle.OpenShiftVersionsKey), "%s is missing", bundle.OpenShiftVersionsKey)
			}
		}),
	})
}
