package bundle

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/limit",
		Impact:  finding.Install,
		Summary: "An input is past one of bundlevet's limits of size, count or nesting.",
		Why:     "Such an input could exhaust memory, so it is refused unread. The limits are far above what OLM can unpack.",
		Remedy:  "Make the input smaller; the limits are in docs/limits.md.",
		Check:   rule.OnInput(checkLimit),
	})
}

func checkLimit(p *rule.Pass, b *bundle.Bundle) {
	for _, unread := range b.Unread {
		if unread.Obstacle == bundle.PastLimit {
			p.Reportf(finding.Location{File: unread.Name}, "not read: %s", unread.Reason)
		}
	}
	for _, file := range slices.Concat(b.Manifests, b.MetadataFiles) {
		for _, document := range file.Documents {
			if problem := document.Problem; problem != nil && problem.PastLimit {
				p.Reportf(problem.At(file.Name), "not read: %s", problem.Message).Helpf("%s", problem.Remedy)
			}
		}
	}
}
