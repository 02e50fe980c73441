// Package validators joins the families of built-in rules.
package validators

import (
	"cmp"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/validators/bundle"
	"github.com/bundlevet/bundlevet/validators/catalog"
	"github.com/bundlevet/bundlevet/validators/crd"
	"github.com/bundlevet/bundlevet/validators/csv"
	"github.com/bundlevet/bundlevet/validators/examples"
	"github.com/bundlevet/bundlevet/validators/kubelinter"
	"github.com/bundlevet/bundlevet/validators/objects"
	"github.com/bundlevet/bundlevet/validators/olmv1"
	"github.com/bundlevet/bundlevet/validators/publish"
	"github.com/bundlevet/bundlevet/validators/rbac"
	"github.com/bundlevet/bundlevet/validators/sdk"
	"github.com/bundlevet/bundlevet/validators/upgrade"
	"github.com/bundlevet/bundlevet/validators/webhook"
	"github.com/bundlevet/bundlevet/validators/workload"
)

// All returns every built-in rule, sorted by ID.
func All() []rule.Rule {
	rules := slices.Concat(
		bundle.Rules(), catalog.Rules(), crd.Rules(), csv.Rules(), examples.Rules(), kubelinter.Rules(), objects.Rules(),
		olmv1.Rules(), publish.Rules(), rbac.Rules(), sdk.Rules(), upgrade.Rules(), webhook.Rules(), workload.Rules(),
	)
	slices.SortFunc(rules, func(a, b rule.Rule) int { return cmp.Compare(a.ID, b.ID) })
	return rules
}
