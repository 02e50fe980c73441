package csv

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/install-strategy",
		Impact:  finding.Install,
		Summary: "The install strategy is not `deployment`, or has no deployments.",
		Why:     "OLM v0 knows no other strategy, and fails the CSV. operator-sdk refuses a CSV with no list of deployments.",
		Remedy:  "Set spec.install.strategy to deployment, and list the operator under spec.install.spec.deployments.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			switch strategy := csv.Spec.InstallStrategy.StrategyName; {
			case strategy == "" && csv.Lookup("spec.install") == nil:
				p.Reportf(csv.At("spec.install"), "the CSV has no spec.install; the file may have been cut short").As(ignoredByV1(p)).Explaining(csv.At("spec.install"))
				return
			case strategy == "":
				p.Reportf(csv.At("spec.install.strategy"), "the CSV has no install strategy").As(ignoredByV1(p))
			case strategy != v1alpha1.InstallStrategyNameDeployment && p.OLM() == olm.V0:
				p.Reportf(csv.At("spec.install.strategy"), "OLM has no install strategy %q", strategy)
			}
			if csv.Deployments() == nil {
				p.Reportf(csv.At(bundle.DeploymentsField), "the CSV has no deployments").As(ignoredByV1(p))
			}
		}),
	})
}
