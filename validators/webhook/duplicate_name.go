package webhook

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/duplicate-name",
		Impact:  finding.Install,
		Summary: "Two webhooks have the same generateName.",
		Why:     "OLM v0 fails the CSV, whatever their types. OLM v1 refuses two of one type.",
		Remedy:  "Give each webhook its own name.",
		Check: rule.OnCSV(func(p *rule.Pass, csv *bundle.CSV) {
			first := map[string]finding.Location{}
			for _, webhook := range definitionsOf(csv) {
				key, at := webhook.GenerateName, webhook.at.Key("generateName")
				if p.OLM() == olm.V1 {
					key += " " + string(webhook.Type)
				}
				if earlier, taken := first[key]; taken {
					rule.RemoveIfRepeated(p.Reportf(at, "two webhooks are named %q", webhook.GenerateName).See(earlier, "the first"), csv.Object)
					continue
				}
				first[key] = at
			}
		}),
	})
}
