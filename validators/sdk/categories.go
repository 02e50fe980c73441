package sdk

import (
	"strings"

	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/categories",
		Impact:  finding.Publish,
		Summary: "The categories annotation has a category that OperatorHub does not know.",
		Why:     "operator-sdk's categories validator refuses the bundle. Like it, this rule takes a catalog's own list from the file that OPERATOR_BUNDLE_CATEGORIES names.",
		Remedy:  "Choose from AI/Machine Learning, Application Runtime, Big Data, Cloud Provider, Database, Developer Tools, Integration & Delivery, Logging & Tracing, Modernization & Migration, Monitoring, Networking, Observability, OpenShift Optional, Security, Storage, and Streaming & Messaging.",
		Check: rule.OnDescription(func(p *rule.Pass, csv *bundle.CSV) {
			answers := ask(sdkvalidation.StandardCategoriesValidator, *csv.Decoded)
			for _, detail := range saying(answers, "could not extract") {
				p.Failf("%s", detail)
			}
			for _, detail := range saying(answers, "is not in the set") {
				_, complaint, _ := strings.Cut(detail, " value ")
				p.Reportf(csv.Annotation("categories"), "the category %s", complaint)
			}
		}),
	})
}
