package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "rbac/service-account-missing",
		Impact:  finding.Install,
		Summary: "A deployment runs as a ServiceAccount that nothing creates.",
		Why:     "OLM creates an account only for the names in permissions and clusterPermissions. Without one, no pod is created, and the install times out.",
		Remedy:  "Use an account that permissions or clusterPermissions names, or add an entry there for this one (`rules: []` will do).",
		Check:   rule.OnWorkload(checkAccount),
	})
}

func checkAccount(p *rule.Pass, workload *olm.Workload) {
	account, key := workload.Pod().ServiceAccountName, finding.Path("serviceAccountName")
	if account == "" {
		account, key = workload.Pod().DeprecatedServiceAccount, "serviceAccount"
	}
	if workload.Origin != olm.FromDeployment || account == "" || account == olm.DefaultAccount ||
		p.Installation().Find(rbacv1.ServiceAccountKind, olm.Namespace, account) != nil {
		return
	}
	var names []string
	for _, grant := range p.Bundle.CSV.Grants() {
		names = append(names, grant.ServiceAccountName)
	}
	// An empty or invalid name is refused where it is written, and is the likelier cause.
	if len(validation.IsDNS1123Subdomain(account)) > 0 || slices.Contains(names, "") && p.OLM() == olm.V0 {
		return
	}
	if p.Bundle.Incomplete() {
		p.Skipf("not every manifest could be read, so ServiceAccount %s may be among those", account)
		return
	}
	found := p.Reportf(workload.PodAt(key), "%s runs as ServiceAccount %q, which is in neither list of permissions%s", workload, account, words.Hint(account, names))
	if workload.Replicas != nil && *workload.Replicas == 0 {
		found.As(finding.Advice)
	}
}
