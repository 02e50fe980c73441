package upgrade

import (
	"fmt"
	"slices"

	kubeversion "k8s.io/apimachinery/pkg/version"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/crd-compatibility",
		Impact:  finding.Upgrade,
		Summary: "A CRD changes in a way that OLM v1 refuses.",
		Why:     "OLM v1 compares the CRD with the one on the cluster, using crdify, whether or not any resource exists. It allows only new optional fields, descriptions, added enum values and loosened bounds. Without a conversion webhook, served versions must agree with each other in the same way.",
		Remedy:  "Undo the change, and make it in a new version of the API.",
		OLM:     olm.V1,
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			eachChangedCRD(p, up, func(old, updated *crd.CRD) {
				if err := checkCompatibility(p, up, old, updated); err != nil {
					p.Failf("comparing CRD %s: %v", updated.Name, err)
				}
			})
		}),
	})
}

func checkCompatibility(p *rule.Pass, up *rule.Upgrade, old, updated *crd.CRD) error {
	for _, version := range updated.Spec.Versions {
		if kept, _ := old.Version(version.Name); kept == nil {
			continue
		}
		found, err := objections(old.Root(version.Name), updated.Root(version.Name))
		if err != nil {
			return err
		}
		for _, refused := range found {
			refused.report(p, up, old, updated, fmt.Sprintf("OLM v1 refuses the change to %s %s", updated.Spec.Names.Kind, version.Name))
		}
	}
	if updated.ConvertsByWebhook() || p.Bundle.CSV.Converts(updated.Name) {
		return nil
	}
	known, err := servedDisagreements(old)
	if err != nil {
		return err
	}
	current, err := servedDisagreements(updated)
	for key, refused := range current {
		if _, existed := known[key]; !existed {
			was, now := refused.places()
			p.ReportUpgradef(up.From[:1], old.At("spec.versions"), "the previous versions", updated.At(now),
				"OLM v1 refuses served versions of %s that disagree: from %s to %s, %s", updated.Spec.Names.Kind, key.older, key.newer, refused).
				See(updated.At(was), "in "+key.older)
		}
	}
	return err
}

type disagreement struct{ older, newer, what string }

func servedDisagreements(definition *crd.CRD) (map[disagreement]objection, error) {
	served := slices.DeleteFunc(definition.Identity().Versions, func(name string) bool { return !definition.Serves(name) })
	slices.SortFunc(served, kubeversion.CompareKubeAwareVersionStrings)
	disagreements := map[disagreement]objection{}
	for i, older := range served {
		for _, newer := range served[i+1:] {
			found, err := objections(definition.Root(older), definition.Root(newer))
			if err != nil {
				return nil, err
			}
			for _, each := range found {
				disagreements[disagreement{older, newer, each.String()}] = each
			}
		}
	}
	return disagreements, nil
}
