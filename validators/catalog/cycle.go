package catalog

import (
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/cycle",
		Impact:  finding.Publish,
		Summary: "A channel's entries replace or skip one another in a circle.",
		Why:     "opm refuses the channel, and OLM could never tell which is newest.",
		Remedy:  "Make each entry replace and skip only older ones.",
		Check:   onGraph(checkCycles),
	})
}

func checkCycles(p *rule.Pass, pkg *catalog.Package, channel *catalog.Channel) {
	entries := map[string]*catalog.Entry{}
	for _, entry := range channel.Entries {
		entries[entry.Name] = entry
	}
	// onPath holds each open entry's place in the path; finished ones are -1.
	onPath := map[string]int{}
	var trail []string
	var visit func(entry *catalog.Entry)
	visit = func(entry *catalog.Entry) {
		onPath[entry.Name], trail = len(trail), append(trail, entry.Name)
		for at, name := range entry.Links() {
			if start, seen := onPath[name]; seen && start >= 0 {
				circle := append(slices.Clone(trail[start:]), name)
				if len(circle) > 6 {
					circle = slices.Concat(circle[:2], []string{"..."}, circle[len(circle)-2:])
				}
				p.Reportf(at, "channel %s has a cycle: %s", channel.Name, strings.Join(circle, " -> ")).As(ifPublished(pkg))
			} else if !seen && entries[name] != nil {
				visit(entries[name])
			}
		}
		onPath[entry.Name], trail = -1, trail[:len(trail)-1]
	}
	// Starting from the newest leaves the edge that points forwards to close the circle.
	for _, entry := range slices.SortedStableFunc(slices.Values(channel.Entries), func(a, b *catalog.Entry) int {
		return pkg.VersionOf(b.Name).Compare(pkg.VersionOf(a.Name))
	}) {
		if _, seen := onPath[entry.Name]; !seen {
			visit(entry)
		}
	}
}
