package csv

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:         "csv/openshift-versions",
		Impact:     finding.Advice,
		Summary:    "com.redhat.openshift.versions is malformed, or reaches past olm.maxOpenShiftVersion.",
		Why:        "The annotation picks the OpenShift catalogs that the bundle is published in.",
		Remedy:     "Write v4.16 (that and later), =v4.16 (only that) or v4.16-v4.20.",
		EnforcedBy: []rule.Profile{rule.OpenShift},
		Check:      rule.OnLayout(checkOpenShiftVersions),
	})
}

func checkOpenShiftVersions(p *rule.Pass, b *bundle.Bundle) {
	written, present := b.Annotations[bundle.OpenShiftVersionsKey]
	if !present {
		return
	}
	at := b.AnnotationAt(bundle.OpenShiftVersionsKey)
	switch selected, err := kube.ParseOpenShiftRange(written); {
	case err != nil:
		p.Reportf(at, "%s is malformed: %v", bundle.OpenShiftVersionsKey, err)
	case selected.IsList:
		p.Reportf(at, "the comma form means %s and everything later, and preflight refuses it", selected.From).Helpf("Write v%s, or a range.", selected.From)
	case b.MaxOpenShift() != 0 && b.MaxOpenShift() < max(selected.From, selected.To):
		p.Reportf(at, "the bundle is published for %s, but its olm.maxOpenShiftVersion is %s", written, b.MaxOpenShift()).
			Helpf("End the range at v%s, or raise the property.", b.MaxOpenShift())
	}
}
