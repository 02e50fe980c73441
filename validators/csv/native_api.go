package csv

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/native-api",
		Impact:  finding.Install,
		Summary: "nativeAPIs lists an API that the target Kubernetes does not serve.",
		Why:     "OLM v0 leaves the CSV Pending until every one of them exists.",
		Remedy:  "Name a current version of the API, or remove the entry.",
		OLM:     olm.V0,
		Check:   rule.OnDescription(checkNativeAPIs),
	})
}

func checkNativeAPIs(p *rule.Pass, csv *bundle.CSV) {
	for i, entry := range csv.Spec.NativeAPIs {
		gvk, at := schema.GroupVersionKind(entry), csv.At("spec.nativeAPIs").Index(i)
		api := gvk.GroupVersion().String() + " " + gvk.Kind
		switch lifecycle, builtIn := kube.LifecycleOf(gvk); {
		case !builtIn && !kube.OwnsGroup(gvk.Group):
			p.Skipf("whether a cluster has %s cannot be known offline", api)
		case !builtIn && p.Target.Release > kube.Newest:
			p.Skipf("%s may be newer than bundlevet's libraries", api)
		case !builtIn:
			found := p.Reportf(at, "Kubernetes has no %s, so the CSV stays Pending", api)
			if gvk.Group == "core" {
				found.Helpf(`Write the core group as "".`)
			}
		case p.Target.Release < lifecycle.Introduced:
			p.Reportf(at, "%s needs Kubernetes %s, so the CSV stays Pending on %s", api, lifecycle.Introduced, p.Target)
		case !lifecycle.ServedBy(p.Target.Release):
			p.Reportf(at, "%s was removed in Kubernetes %s, so the CSV stays Pending on %s", api, lifecycle.Removed, p.Target)
		}
	}
}
