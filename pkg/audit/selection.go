package audit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/source"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// Selection limits an audit. Its zero value selects everything.
type Selection struct {
	Packages  []string
	HeadsOnly bool
	// ChangedSince is a git revision.
	ChangedSince string
	// Shard counts from 1 up to Shards. Both are 0 for an audit that is not split.
	Shard, Shards int
	// Folder, if set, is the one bundle of a tree to check.
	Folder string
}

// Partial reports whether some bundles of a selected package may be left out.
func (s Selection) Partial() bool { return s.HeadsOnly || s.ChangedSince != "" || s.Folder != "" }

// ParseShard reads I/N.
func ParseShard(text string) (index, count int, err error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || count < 1 || index < 0 || index > count {
		return 0, 0, source.Usagef("--shard %s: give I/N, with I from 1 to N", text)
	}
	// 0 is another name for N, so that a runner that counts from 0 covers every shard too.
	return cmp.Or(index, count), count, nil
}

// selectPackages returns the packages to audit, the largest first so that none is left to finish alone.
func (r *run) selectPackages() ([]*catalog.Package, error) {
	var names []string
	for _, each := range r.catalog.Packages {
		names = append(names, each.Name)
	}
	for _, wanted := range r.selection.Packages {
		if !slices.Contains(names, wanted) {
			return nil, source.Usagef("%s has no package %q%s", r.argument, wanted, words.Hint(wanted, names))
		}
	}
	if r.selection.ChangedSince != "" {
		var err error
		if r.changes, err = r.readChanges(); err != nil {
			return nil, err
		}
	}
	bySize := slices.SortedStableFunc(slices.Values(r.catalog.Packages), func(a, b *catalog.Package) int { return cmp.Compare(len(b.Releases), len(a.Releases)) })
	var selected []*catalog.Package
	dealt, bundles := 0, 0
	for _, each := range bySize {
		if len(r.selection.Packages) > 0 && !slices.Contains(r.selection.Packages, each.Name) || r.changes != nil && !r.changes.touch(each) ||
			r.selection.Folder != "" && !slices.ContainsFunc(each.Releases, func(release *catalog.Release) bool { return release.Folder == r.selection.Folder }) {
			continue
		}
		// Dealing them out in order of size gives the shards similar loads.
		if r.selection.Shards == 0 || dealt%r.selection.Shards == r.selection.Shard-1 {
			selected, bundles = append(selected, each), bundles+len(each.Releases)
		}
		dealt++
	}
	r.jobsPerBundle = max(1, r.Jobs/max(bundles, 1))
	return selected, nil
}

func (r *run) selectReleases(pkg *catalog.Package, items []*item) {
	for _, it := range items {
		// A bundle that cannot be read might be a head.
		it.selected = (!r.selection.HeadsOnly || len(it.HeadOf) > 0 || it.Name == "") && (r.selection.Folder == "" || it.Folder == r.selection.Folder)
		if !it.selected || r.changes == nil || r.changes.alter(it.Release) {
			continue
		}
		rewired := r.changes.rewire(pkg, it.Release)
		it.onlyFrom = func(from *catalog.Release) bool { return rewired || r.changes.alter(from) }
		it.selected = slices.ContainsFunc(pkg.Predecessors(it.Release), func(edge catalog.Edge) bool { return it.onlyFrom(edge.From) })
	}
}
