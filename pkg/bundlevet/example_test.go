package bundlevet_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/bundlevet/bundlevet/pkg/audit"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func ExampleValidator_Validate() {
	result, err := bundlevet.New(bundlevet.Options{}).Validate(context.Background(), os.DirFS("../../examples/bundle"))
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range result.Findings {
		fmt.Println(found.Severity, found.Rule, found.Line)
	}
	// operator-framework/api's own type, for tools that already use it.
	fmt.Println(report.ManifestResult(result, "error").HasError())
	// Output:
	// warning examples/invalid 16
	// warning kubelinter/non-isolated-pod 114
	// error workload/invalid 172
	// true
}

func Example_ownRule() {
	stable := rule.Rule{
		ID: "acme/maturity", Impact: finding.Publish, Remedy: "Set maturity to stable.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			if csv.Spec.Maturity != "stable" {
				p.Reportf(csv.At("spec.maturity"), "the maturity is %q", csv.Spec.Maturity)
			}
		}),
	}
	validator := bundlevet.New(bundlevet.Options{
		Rules:    []rule.Rule{stable},
		Settings: []*config.Config{{KubeVersion: "1.34", Disable: config.List{"kubelinter"}}},
	})
	checked, err := validator.Check(context.Background(), "../../testdata/bundle")
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range checked.Results[0].Findings {
		fmt.Printf("%d:%d: %s\n", found.Line, found.Column, found.Message)
	}
	// Output: 33:13: the maturity is "alpha"
}

func ExampleValidator_Audit() {
	validator := bundlevet.New(bundlevet.Options{Settings: []*config.Config{{Offline: new(true)}}})
	checked, err := validator.Audit(context.Background(), "../../testdata/catalog", audit.Selection{HeadsOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(checked.Results[0].Name, checked.Failed)
	// Output: widget-operator.v0.3.0 false
}
