package catalog

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/channel-heads",
		Impact:  finding.Publish,
		Summary: "A channel has more than one head.",
		Why:     "opm needs exactly one entry that no other replaces or skips. A skip range alone does not count, though OLM follows it.",
		Remedy:  "Make the newest entry replace the other head, or list that head under its skips.",
		Check: onGraph(func(p *rule.Pass, pkg *catalog.Package, channel *catalog.Channel) {
			heads := pkg.Heads(channel)
			if len(heads) < 2 || hasUnreadBundle(p, pkg) {
				return
			}
			slices.SortStableFunc(heads, func(a, b *catalog.Entry) int { return pkg.VersionOf(a.Name).Compare(pkg.VersionOf(b.Name)) })
			var names []string
			for _, head := range slices.Backward(heads) {
				names = append(names, head.Name)
			}
			// An entry that is listed twice is refused for that.
			if names = slices.Compact(names); len(names) > 1 {
				p.Reportf(heads[len(heads)-1].At, "channel %s has %d heads: %s", channel.Name, len(names), words.List(names)).
					As(ifPublished(pkg)).See(heads[len(heads)-2].At, "nothing replaces or skips this")
			}
		}),
	})
}
