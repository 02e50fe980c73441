package catalog

import (
	"cmp"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Edge is an upgrade from an older release.
type Edge struct {
	From *Release
	Via  string
}

// Predecessors returns the releases that upgrade to the given one in any channel. The one that it
// replaces comes first, then the rest from the newest down. A name that the package lacks gives no edge.
func (p *Package) Predecessors(release *Release) []Edge {
	var edges []Edge
	seen := map[*Release]bool{nil: true, release: true}
	add := func(from *Release, via string) {
		if !seen[from] {
			seen[from] = true
			edges = append(edges, Edge{from, via})
		}
	}
	entries := p.entries[release.Name]
	for _, entry := range entries {
		add(p.Release(entry.Replaces), finding.ViaReplaces)
	}
	for _, entry := range entries {
		for _, skipped := range entry.Skips {
			add(p.Release(skipped), finding.ViaSkips)
		}
	}
	ranges := map[string]bool{"": true}
	for _, entry := range entries {
		if ranges[entry.SkipRange] {
			continue
		}
		ranges[entry.SkipRange] = true
		covers, err := ParseRange(entry.SkipRange)
		for _, older := range slices.Backward(p.Releases) {
			if err == nil && older.Name != "" && older.SemVer.LT(release.SemVer) && covers(older.SemVer) {
				add(older, finding.ViaSkipRange)
			}
		}
	}
	rank := func(edge Edge) int {
		return min(slices.Index([]string{finding.ViaReplaces, finding.ViaSkips, finding.ViaSkipRange}, edge.Via), 1)
	}
	slices.SortStableFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), b.From.SemVer.Compare(a.From.SemVer))
	})
	return edges
}

// Heads returns the channel's entries that no other replaces or skips. As in opm, a skip range is no
// edge here.
func (p *Package) Heads(channel *Channel) []*Entry {
	members := map[string]bool{}
	for _, entry := range channel.Entries {
		members[entry.Name] = true
	}
	superseded := map[string]bool{}
	var supersede func(replaces string, skips []string)
	supersede = func(replaces string, skips []string) {
		for _, name := range append([]string{replaces}, skips...) {
			known := superseded[name]
			superseded[name] = true
			// In a tree, a channel takes in the chain of replaced bundles, whatever channels those name.
			if passed := p.Release(name); !known && !members[name] && passed != nil && p.Mode != Declared {
				supersede(passed.Replaces, passed.Skips)
			}
		}
	}
	for _, entry := range channel.Entries {
		supersede(entry.Replaces, entry.Skips)
	}
	return slices.DeleteFunc(slices.Clone(channel.Entries), func(entry *Entry) bool { return superseded[entry.Name] })
}

// Satisfies reports whether some release provides what is required. A range that does not parse is met by none.
func (p *Package) Satisfies(requirement Requirement) bool {
	if requirement.Package == "" {
		return slices.ContainsFunc(p.Releases, func(release *Release) bool { return slices.Contains(release.Provides, requirement.API) })
	}
	if requirement.Package != p.Name {
		return false
	}
	covers, err := ParseRange(requirement.Range)
	return err == nil && slices.ContainsFunc(p.Releases, func(release *Release) bool { return covers(release.SemVer) })
}
