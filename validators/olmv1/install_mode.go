package olmv1

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "olmv1/install-mode",
		Impact:  finding.Install,
		Summary: "The CSV does not support AllNamespaces.",
		Why:     "OLM v1 installs for all namespaces. OwnNamespace and SingleNamespace need its alpha gate SingleOwnNamespaceInstallSupport.",
		Remedy:  "Support AllNamespaces.",
		OLM:     olm.V1,
		Options: rule.WithOptions(modeOptions{}, func(options modeOptions) rule.Check { return rule.OnDescription(options.check) }),
	})
}

type modeOptions struct {
	SingleOwnNamespace bool `json:"singleOwnNamespace" description:"Your users' clusters have the SingleOwnNamespaceInstallSupport gate on."`
}

func (o modeOptions) check(p *rule.Pass, csv *bundle.CSV) {
	gated := o.SingleOwnNamespace && (csv.Supports(v1alpha1.InstallModeTypeOwnNamespace) || csv.Supports(v1alpha1.InstallModeTypeSingleNamespace))
	if !gated && !csv.Supports(v1alpha1.InstallModeTypeAllNamespaces) {
		p.Reportf(csv.ModeAt(v1alpha1.InstallModeTypeAllNamespaces), "OLM v1 needs the AllNamespaces install mode")
	}
}
