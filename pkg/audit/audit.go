// Package audit checks a whole catalog: each bundle, each upgrade edge, and each package's graph.
package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// Auditor holds what every audit of a run shares.
type Auditor struct {
	Engine *engine.Engine
	Opener *source.Opener
	// Results may be nil. Key identifies the build and settings that its entries are good for.
	Results *cache.Cache
	Key     cache.Key
	Jobs    int
	// Progress, if set, is told how many bundles there are to go through, and then of each that is done.
	Progress Progress
}

// Progress follows an audit. Its methods are called from several goroutines.
type Progress interface {
	Start(total int)
	Advance(count int)
}

// Outcome is the results of an audit.
type Outcome struct {
	Results []finding.Result
	// Contents identifies the catalog's packages and their sizes, so that shards can be matched.
	Contents cache.Key
}

// Limits on what is held in memory in the hope of using it again. Past them, files are read and parsed anew.
const (
	poolBytes     = 12 << 20
	retainedBytes = 96 << 20
)

// run is one audit in progress.
type run struct {
	*Auditor
	ctx context.Context //nolint:containedctx // A run lives for one call.
	// argument is the catalog as given, and root what its file names are shown relative to.
	argument, root string
	opened         *source.Catalog
	files          *os.Root
	catalog        *catalog.Catalog
	selection      Selection
	changes        *changes

	// jobsPerBundle is more than one only when there are fewer bundles than jobs.
	jobsPerBundle int
	slots         parallel.Slots
	pool          *manifest.Pool
	retained      atomic.Int64
	linked        parallel.Memo[*catalog.Package, []*item]
}

// Run audits a tree of bundles, a file-based catalog or an index image.
func (a *Auditor) Run(ctx context.Context, argument string, selection Selection) (*Outcome, error) {
	opened, err := a.Opener.OpenCatalog(ctx, argument)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	r := &run{
		Auditor: a, ctx: ctx, argument: argument, root: argument, opened: opened, selection: selection,
		slots: parallel.NewSlots(a.Jobs), pool: manifest.NewPool(poolBytes),
	}
	if opened.Name != "." {
		r.root = opened.Folder
	}
	if r.files, err = os.OpenRoot(opened.Folder); err != nil {
		return nil, err
	}
	defer func() { _ = r.files.Close() }()
	if err := r.load(); err != nil {
		return nil, err
	}
	defer func() { _ = r.catalog.Close() }()
	packages, err := r.selectPackages()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Results: r.auditAll(packages)}
	for _, each := range r.catalog.Packages {
		outcome.Contents = cache.KeyOf(outcome.Contents, each.Name, len(each.Releases))
	}
	return outcome, ctx.Err()
}

func (r *run) load() error {
	if !r.opened.IsImage && r.opened.Name == "." {
		folders, err := catalog.FindBundles(r.files.FS(), r.Jobs)
		if err != nil {
			return err
		}
		if len(folders) > 0 {
			absolute, _ := filepath.Abs(r.opened.Folder)
			r.catalog = catalog.LoadTree(r.files.FS(), filepath.Base(absolute), folders, r.Jobs)
			return nil
		}
	}
	var err error
	if r.catalog, err = catalog.LoadFileBased(r.files.FS(), r.opened.Name, r.Jobs); err != nil {
		return err
	}
	hasEntries, holdsSecret := false, false
	for _, each := range r.catalog.Packages {
		each.Folder = path.Base(filepath.ToSlash(r.root))
		hasEntries = hasEntries || slices.ContainsFunc(each.Listing.Blobs, func(blob *catalog.Blob) bool { return strings.HasPrefix(blob.Schema, "olm.") })
		holdsSecret = holdsSecret || len(each.Listing.Faults) > 0 || slices.ContainsFunc(each.Releases, func(release *catalog.Release) bool { return release.Blob.HoldsSecret })
	}
	if !hasEntries {
		return errors.Join(source.Usagef("%s holds no bundles and no file-based catalog, so there is nothing to audit%s", r.argument, r.firstFault()), r.catalog.Close())
	}
	if !holdsSecret {
		r.opened.Keep()
	}
	return nil
}

// firstFault words why the first file that might have been a catalog's could not be read.
func (r *run) firstFault() string {
	for _, each := range r.catalog.Packages {
		for _, fault := range each.Listing.Faults {
			return fmt.Sprintf(" (%s:%d: %s)", path.Join(r.root, fault.At.File), max(fault.At.Line, 1), fault.Message)
		}
	}
	return ""
}

func (r *run) auditAll(packages []*catalog.Package) []finding.Result {
	total := 0
	for _, each := range packages {
		total += len(each.Releases)
	}
	if r.Progress != nil {
		r.Progress.Start(total)
	}
	audits := make([]*packageAudit, len(packages))
	// One more than there are slots keeps them full while a package waits on its last bundle.
	parallel.For(r.Jobs+min(r.Jobs-1, 1), len(packages), func(i int) {
		audits[i] = &packageAudit{run: r, pkg: packages[i]}
		audits[i].guard(audits[i].checkBundles)
	})
	var found parallel.Memo[string, []*catalog.Package]
	lookUp := func(name string) []*catalog.Package {
		return found.Get(name, func() []*catalog.Package {
			named := slices.DeleteFunc(slices.Clone(r.catalog.Packages), func(each *catalog.Package) bool { return name != "" && each.Name != name })
			parallel.For(r.Jobs, len(named), func(i int) { r.link(named[i], false) })
			return named
		})
	}
	parallel.For(r.Jobs, len(audits), func(i int) { audits[i].guard(func() { audits[i].checkGraph(lookUp) }) })
	var results []finding.Result
	for _, each := range audits {
		results = append(results, each.finish()...)
	}
	return results
}

func (r *run) advance(count int) {
	if r.Progress != nil {
		r.Progress.Advance(count)
	}
}
