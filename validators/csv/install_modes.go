package csv

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/install-modes",
		Impact:  finding.Install,
		Summary: "An install mode is repeated or misspelt, or none is supported.",
		Why:     "OLM v0 fails a CSV that lists a mode twice, or that supports no mode that an OperatorGroup can ask for.",
		Remedy:  "List each of OwnNamespace, SingleNamespace, MultiNamespace and AllNamespaces once, and support at least one.",
		Check:   rule.OnDescription(checkInstallModes),
	})
}

var installModes = []string{
	string(v1alpha1.InstallModeTypeOwnNamespace), string(v1alpha1.InstallModeTypeSingleNamespace),
	string(v1alpha1.InstallModeTypeMultiNamespace), string(v1alpha1.InstallModeTypeAllNamespaces),
}

func checkInstallModes(p *rule.Pass, csv *bundle.CSV) {
	known := func(mode v1alpha1.InstallModeType) bool { return slices.Contains(installModes, string(mode)) }
	usable := slices.ContainsFunc(csv.Modes(), known)
	seen := map[v1alpha1.InstallModeType]bool{}
	for i, mode := range csv.Spec.InstallModes {
		at := csv.At("spec.installModes").Index(i).Key("type")
		switch {
		case seen[mode.Type] && p.OLM() == olm.V0:
			rule.RemoveIfRepeated(p.Reportf(at, "install mode %s is listed twice", mode.Type), csv.Object)
		case !known(mode.Type):
			found := p.Reportf(at, "there is no install mode %q%s", mode.Type, words.Hint(string(mode.Type), installModes))
			// It still installs in the modes that are spelt right.
			if usable || !mode.Supported || p.OLM() == olm.V1 {
				found.As(finding.Advice)
			}
		}
		seen[mode.Type] = true
	}
	if len(csv.Modes()) == 0 && p.OLM() == olm.V0 {
		p.Reportf(csv.At("spec.installModes"), "the CSV supports no install mode")
	}
}
