package upgrade

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/stored-version-removed",
		Impact:  finding.Upgrade,
		Summary: "A CRD drops a version in which resources may be stored.",
		Why:     "A version stays in status.storedVersions until someone migrates the resources and edits that list, and OLM refuses a CRD that lacks one. Dropping the previous storage version is an error; dropping another is a warning, since it may once have been stored.",
		Remedy:  "Keep the version in spec.versions, with served: false if it should no longer be used.",
		Check:   rule.OnUpgrade(checkStoredVersions),
	})
}

func checkStoredVersions(p *rule.Pass, up *rule.Upgrade) {
	type droppedVersion struct {
		old        rule.Old[*crd.Identity]
		definition *crd.CRD
		index      int
		stored     bool
	}
	dropped := map[string]droppedVersion{}
	eachKeptCRD(p, up, func(old rule.Old[*crd.Identity], definition *crd.CRD) {
		for i, name := range old.Value.Versions {
			key, stored := definition.Name+"/"+name, name == old.Value.Storage
			known, seen := dropped[key]
			if kept, _ := definition.Version(name); kept != nil {
				continue
			}
			if !seen || stored && !known.stored {
				dropped[key] = droppedVersion{old, definition, i, stored}
			} else if stored == known.stored {
				known.old.From = slices.Concat(known.old.From, old.From)
				dropped[key] = known
			}
		}
	})
	for _, version := range dropped {
		role := "an older version, in which resources may still be stored"
		if version.stored {
			role = "the storage version"
		}
		found := p.ReportUpgradef(version.old.From, version.old.At.Child("spec.versions").Index(version.index).Key("name"), role, version.definition.At("spec.versions"),
			"CRD %s drops %s, %s; it now has %s", version.definition.Name, version.old.Value.Versions[version.index], role, words.List(version.definition.Identity().Versions))
		if !version.stored {
			found.As(finding.Advice)
		}
	}
}
