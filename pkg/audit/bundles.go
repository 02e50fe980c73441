package audit

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// link reads the headers of a package's releases, once, and builds its graph. The bundles' bytes are kept
// if they are about to be checked.
func (r *run) link(pkg *catalog.Package, keep bool) []*item {
	return r.linked.Get(pkg, func() []*item {
		byRelease := map[*catalog.Release]*item{}
		for _, release := range pkg.Releases {
			byRelease[release] = &item{run: r, Release: release}
		}
		if pkg.Listing == nil {
			parallel.For(r.Jobs, len(pkg.Releases), func(i int) {
				r.slots.Do(func() { byRelease[pkg.Releases[i]].readHeader(keep) })
			})
			// Without its catalog, the CSVs stand in for it.
			_ = pkg.AdoptChannels(r.files.FS())
		}
		pkg.Link()
		items := make([]*item, len(pkg.Releases))
		for i, release := range pkg.Releases {
			items[i] = byRelease[release]
		}
		return items
	})
}

func (it *item) readHeader(keep bool) {
	if it.run.ctx.Err() != nil || it.open() != nil {
		return
	}
	it.err = parallel.Guard(func() { it.Header = it.header() })
	if it.spare(); !keep {
		it.release()
	}
}

// packageAudit is the audit of one package.
type packageAudit struct {
	run   *run
	pkg   *catalog.Package
	items []*item
	// byRelease finds the item of an edge's end.
	byRelease map[*catalog.Release]*item
	// own holds what belongs to no checked bundle.
	own finding.Result
}

// guard keeps a crash in one package from stopping the rest.
func (a *packageAudit) guard(work func()) {
	if err := parallel.Guard(work); err != nil {
		a.own.Failures = append(a.own.Failures, finding.Failure{Message: "bundlevet crashed: " + err.Error()})
	}
}

func (a *packageAudit) checkBundles() {
	a.items, a.byRelease = a.run.link(a.pkg, true), map[*catalog.Release]*item{}
	for _, it := range a.items {
		a.byRelease[it.Release] = it
	}
	a.run.selectReleases(a.pkg, a.items)
	var selected []*item
	needed := map[*item]bool{}
	for _, it := range a.items {
		if !it.selected {
			continue
		}
		selected, needed[it] = append(selected, it), true
		it.users++
		for i, edge := range a.edgesInto(it) {
			if needed[a.byRelease[edge.From]] = true; i == 0 {
				a.byRelease[edge.From].users++
			}
		}
	}
	a.run.advance(len(a.items) - len(selected))
	// Pulls wait on the network, so they run outside the slots.
	parallel.For(max(a.run.Jobs, source.MaxPulls), len(a.items), func(i int) {
		if it := a.items[i]; needed[it] && it.Blob != nil && a.run.ctx.Err() == nil && it.open() == nil {
			it.spare()
		} else if !needed[it] {
			it.release()
		}
	})
	parallel.For(a.run.Jobs, len(selected), func(i int) {
		a.run.slots.Do(func() { a.checkBundle(selected[i]) })
		a.run.advance(1)
	})
	for _, it := range a.items {
		it.forget()
		it.footprint = nil
	}
}

func (a *packageAudit) edgesInto(it *item) []catalog.Edge {
	edges := a.pkg.Predecessors(it.Release)
	if it.onlyFrom != nil {
		edges = slices.DeleteFunc(edges, func(edge catalog.Edge) bool { return !it.onlyFrom(edge.From) })
	}
	return edges
}

func (a *packageAudit) checkBundle(it *item) {
	edges := a.edgesInto(it)
	defer it.release()
	if len(edges) > 0 {
		defer a.byRelease[edges[0].From].release()
	}
	result := finding.Result{Kind: finding.KindBundle, Name: it.Name, Version: it.Version}
	err := cmp.Or(a.run.ctx.Err(), it.err)
	if err == nil {
		err = parallel.Guard(func() {
			result = cache.Remember(a.run.Results, a.keyOf(it, edges), func() (finding.Result, bool) {
				fresh := a.judge(it, edges)
				return fresh, len(fresh.Failures) == 0
			})
			if it.Blob != nil {
				it.Actual = new(it.header())
			}
		})
	}
	noteUnread(&result, cmp.Or(err, it.notPulled))
	if it.onlyFrom != nil {
		result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.From == nil })
		result.Skipped = append(result.Skipped, finding.Skip{Rule: "*", Reason: "the bundle is unchanged, so only its edges from changed ones are checked"})
	}
	result.Path, result.Package, result.HeadOf = it.path(), a.pkg.Name, it.HeadOf
	if it.Blob != nil && result.Path == a.run.root && a.run.root != a.run.argument {
		result.Path, result.Root = a.run.argument, a.run.root
	}
	for i, edge := range edges {
		if i == 0 || edge.Via != finding.ViaSkipRange {
			result.Edges = append(result.Edges, finding.Edge{From: edge.From.Name, Via: edge.Via})
		}
	}
	it.result = &result
}

// noteUnread records why a bundle was not read, or not whole. That fails the run, unless it was asked for.
func noteUnread(result *finding.Result, err error) {
	switch {
	case err == nil:
	case errors.Is(err, source.ErrOffline) && result.Kubernetes != nil:
		// Each rule that needs the image has said so itself.
	case errors.Is(err, source.ErrOffline):
		result.Skipped = append(result.Skipped, finding.Skip{Rule: "*", Reason: "the catalog holds nothing of the bundle, and the image was not pulled"})
	case errors.Is(err, errNoManifests):
		result.Skipped = append(result.Skipped, finding.Skip{Rule: "*", Reason: err.Error()})
	default:
		result.Failures = append(result.Failures, finding.Failure{Message: err.Error()})
	}
}

// keyOf identifies everything that a bundle's result depends on.
func (a *packageAudit) keyOf(it *item, edges []catalog.Edge) cache.Key {
	hash := sha256.New()
	for _, edge := range edges {
		from := a.byRelease[edge.From]
		hash.Write(from.digest[:])
		_, _ = io.WriteString(hash, edge.Via+"\x00"+from.Name+"\x00"+from.path()+"\x00")
	}
	// Only this profile's rules look from a bundle at the rest of its package.
	if slices.Contains(a.run.Engine.Profiles, rule.OperatorHub) {
		_, _ = fmt.Fprintf(hash, "%q %q", a.pkg.Name, it.Folder)
		if a.pkg.CI != nil {
			hash.Write(a.pkg.CI.Data)
		}
		for _, sibling := range a.pkg.Releases {
			_, _ = io.WriteString(hash, sibling.Name+"\x00"+sibling.Package+"\x00")
		}
	}
	return cache.KeyOf(a.run.Key, "release", it.digest, hash.Sum(nil))
}

func (a *packageAudit) judge(it *item, edges []catalog.Edge) finding.Result {
	subject := rule.Subject{Package: a.pkg, Release: it.Release}
	if it.Blob == nil {
		subject.Folder = it.path()
	}
	var err error
	if subject.Bundle, err = it.bundle(); err == nil {
		// Later versions will ask for the footprint, perhaps after the bundle is gone.
		_, err = it.leftBehind()
	}
	if err == nil {
		subject.Upgrade, err = a.upgradeAlong(edges)
	}
	if err != nil {
		return finding.Result{Kind: finding.KindBundle, Name: it.Name, Failures: []finding.Failure{{Message: err.Error()}}}
	}
	result := a.run.Engine.Check(subject, a.run.jobsPerBundle)
	for i := range result.Findings {
		found := &result.Findings[i]
		if it.Blob != nil {
			found.Fix = nil
		}
		if it.unpacked == nil {
			continue
		}
		it.unpacked.Relocate(&found.Location)
		for j := range found.Related {
			if found.Related[j].Path == "" {
				it.unpacked.Relocate(&found.Related[j].Location)
			}
		}
	}
	return result
}

func (a *packageAudit) upgradeAlong(edges []catalog.Edge) (*rule.Upgrade, error) {
	if len(edges) == 0 {
		return nil, nil
	}
	upgrade := &rule.Upgrade{}
	for _, edge := range edges {
		from := a.byRelease[edge.From]
		if from.err != nil || from.unpacked != nil && from.unpacked.Described {
			upgrade.Gaps = []string{"a previous bundle could not be read whole"}
		}
		if from.err != nil {
			continue
		}
		footprint, err := from.leftBehind()
		if err == nil && upgrade.Nearest == nil {
			upgrade.Nearest, err = from.bundle()
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", from.Name, err)
		}
		upgrade.From = append(upgrade.From, &rule.Predecessor{
			Name: from.Name, Path: from.path(), Via: edge.Via, Footprint: footprint, Locate: func(at *finding.Location) { from.locate(at) },
		})
	}
	return upgrade, nil
}
