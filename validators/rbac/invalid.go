package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "rbac/invalid",
		Impact:  finding.Install,
		Summary: "The API server refuses a Role or a ServiceAccount that OLM makes from the CSV's permissions.",
		Why:     "Each rule needs verbs, and either API groups with resources or, in clusterPermissions only, non-resource URLs.",
		Remedy:  "Change the rule as the message says.",
		Check:   rule.OnCSV(checkPermissions),
	})
}

func checkPermissions(p *rule.Pass, _ *bundle.CSV) {
	for _, object := range p.Installation().Objects {
		// A binding can only be wrong through its account's name, which is checked once, on the account.
		if object.Origin != olm.FromPermissions || strings.HasSuffix(object.GVK.Kind, "Binding") {
			continue
		}
		errs := kube.Create(object.Value, p.Target.Release)
		if object.GVK.Kind != rbacv1.ServiceAccountKind {
			errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return !kube.FieldOf(err).Within("rules") })
		}
		for _, found := range p.Refused(object, errs) {
			switch {
			case strings.Contains(found.Message, "namespaced rules cannot"):
				found.Helpf("Move the rule to clusterPermissions.")
			case strings.Contains(found.Message, "both regular resources"):
				found.Helpf("Split it into two rules.")
			case strings.Contains(found.Message, "at least one api group"):
				found.Helpf(`Add apiGroups; the core group is "".`)
			}
		}
	}
}
