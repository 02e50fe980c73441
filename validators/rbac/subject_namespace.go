package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "rbac/subject-namespace",
		Impact:  finding.Advice,
		Summary: "A shipped binding names one of the operator's own accounts in a fixed namespace.",
		Why:     "OLM does not rewrite subjects, so the binding grants nothing when the operator is installed anywhere else.",
		Remedy:  "Grant the rules through the CSV's permissions or clusterPermissions. In a RoleBinding, leave the namespace out.",
		Check:   rule.OnCSV(checkSubjects),
	})
}

func checkSubjects(p *rule.Pass, _ *bundle.CSV) {
	in := p.Installation()
	check := func(binding *olm.Object, subjects []rbacv1.Subject) {
		for i, subject := range subjects {
			if binding.Origin == olm.Shipped && subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace != "" &&
				in.Find(subject.Kind, olm.Namespace, subject.Name) != nil {
				p.Reportf(binding.At(finding.Path("subjects").Index(i).Key("namespace")),
					"%s reaches ServiceAccount %s only if the operator is installed in %s", binding, subject.Name, subject.Namespace)
			}
		}
	}
	for _, binding := range olm.OfType[*rbacv1.RoleBinding](in) {
		check(binding.Object, binding.Value.Subjects)
	}
	for _, binding := range olm.OfType[*rbacv1.ClusterRoleBinding](in) {
		check(binding.Object, binding.Value.Subjects)
	}
}
