package rule

import (
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// RefusedResource reports why the API server refuses a custom resource whose CRD is known.
func (p *Pass) RefusedResource(admission bundle.Admission) {
	version := admission.GroupVersionKind().Version
	what := strings.TrimSpace(admission.Kind + " " + admission.Name)
	switch {
	case !admission.CRD.Serves(version):
		p.Reportf(admission.At("apiVersion"), "the API server refuses %s: its CRD does not serve version %q", what, version).
			Helpf("Use a version that %s serves.", admission.CRD.Name)
	case admission.Unjudged != "":
		p.Skipf("%s is not checked: %s", admission.Kind, admission.Unjudged)
	default:
		p.RefusedManifest(what, admission.Object, admission.Errors)
	}
}

// UnknownFields reports the fields of a custom resource that its CRD lacks.
func (p *Pass) UnknownFields(admission bundle.Admission) []*finding.Finding {
	var findings []*finding.Finding
	for _, unknown := range admission.Unknown {
		at := admission.At(unknown)
		at.OnKey = true
		hint := words.Hint(unknown.Last(), admission.CRD.FieldsBeside(admission.GroupVersionKind().Version, unknown))
		findings = append(findings, p.Reportf(at, "%s has no field %s%s", admission.Kind, unknown, hint))
	}
	return findings
}
