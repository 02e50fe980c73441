package bundle

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/unreadable",
		Impact:  finding.Install,
		Summary: "A path is not a regular file, or is a link that leads nowhere or out of the input.",
		Why:     "An image built from the folder would not hold what the link leads to, and a pipe or device cannot be unpacked at all.",
		Remedy:  "Replace it with a regular file.",
		Check: rule.OnInput(func(p *rule.Pass, b *bundle.Bundle) {
			for _, unread := range b.Unread {
				if unread.Obstacle == bundle.Unreadable {
					p.Reportf(finding.Location{File: unread.Name}, "not read: %s", unread.Reason)
				}
			}
		}),
	})
}
