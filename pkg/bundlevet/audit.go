package bundlevet

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/audit"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// Audit checks a catalog: a tree of bundles, a file-based catalog, or an index image. Its configuration
// is looked for from the catalog's root upwards, so no bundle's own has any effect.
func (v *Validator) Audit(ctx context.Context, name string, selection audit.Selection) (*Outcome, error) {
	ctx, done := v.watch(ctx)
	defer done()
	folder := "."
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		folder = source.OutsideBundle(name)
	} else if err == nil {
		folder = filepath.Dir(name)
	}
	s, err := v.sessionFor(ctx, folder)
	if err != nil {
		return nil, err
	}
	if selection.Shards > 0 && config.IsSet(s.settings.UpdateBaseline) {
		return nil, source.Usagef("shards would overwrite each other's baseline; update it in a run without --shard")
	}
	auditor := s.auditor()
	auditor.Progress = v.options.Progress
	audited, err := auditor.Run(ctx, name, selection)
	if err := cmp.Or(context.Cause(v.aborted), err); err != nil {
		return nil, err
	}
	results := make([]*finding.Result, len(audited.Results))
	for i := range results {
		results[i] = &audited.Results[i]
	}
	filter, err := s.filter(results, selection.Partial(), func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	// Of part of a catalog it cannot be said that a suppression is unused. Shards are reconciled when merged.
	if unused := filter.Unused(folder, true); len(unused) > 0 && !selection.Partial() && len(selection.Packages) == 0 {
		audited.Results = append(audited.Results, finding.Result{Path: name, Root: folder, Kind: finding.KindConfig, Findings: unused, Skipped: []finding.Skip{}})
	}
	checked := &Outcome{Settings: s.settings, Rules: s.selection.Rules}
	for i := range audited.Results {
		result := &audited.Results[i]
		result.MarkBrokenEdges()
		// Another shard may use a suppression that this one does not.
		checked.Failed = checked.Failed || Fails(result, s.settings.FailOn) && (selection.Shards == 0 || result.Kind != finding.KindConfig)
	}
	checked.Report = finding.NewAuditReport(name, audited.Results)
	if selection.Shards > 0 {
		run := cache.KeyOf(audited.Contents, s.ruleIDs(), s.engine.Settings, selection.Packages, selection.HeadsOnly, selection.ChangedSince)
		checked.Shard = &finding.Shard{Index: selection.Shard, Count: selection.Shards, Run: hex.EncodeToString(run[:8])}
	}
	return checked, nil
}

func (s *session) auditor() *audit.Auditor {
	return &audit.Auditor{Engine: s.engine, Opener: s.opener, Results: s.results, Key: s.key, Jobs: s.settings.Jobs}
}

// inPackage reports whether a bundle should be checked as the community pipeline would check it: as part
// of the package in whose folder it lies.
func inPackage(t *task) bool {
	if t.Form == bundle.Plain || !t.OnDisk || t.Edited || t.session.settings.Previous != "" || !slices.Contains(t.session.settings.Profiles, rule.OperatorHub) {
		return false
	}
	_, err := os.Stat(filepath.Join(t.Folder(), "..", catalog.CIFile))
	return err == nil
}

func checkInPackage(ctx context.Context, t *task) error {
	absolute, err := filepath.Abs(t.Folder())
	if err != nil {
		return err
	}
	audited, err := t.session.auditor().Run(ctx, filepath.Join(t.Folder(), ".."), audit.Selection{Folder: filepath.Base(absolute)})
	if err != nil {
		return err
	}
	if len(audited.Results) == 0 || audited.Results[0].Kind != finding.KindBundle {
		return fmt.Errorf("%s is not among its package's bundles; it may be a link, or hidden", t.Path)
	}
	t.result = audited.Results[0]
	t.result.HeadOf, t.result.Edges = nil, nil
	for _, other := range audited.Results[1:] {
		t.result.Failures, t.result.Skipped = append(t.result.Failures, other.Failures...), append(t.result.Skipped, other.Skipped...)
		for _, found := range other.Findings {
			found.File = path.Join("..", found.File)
			t.result.Findings = append(t.result.Findings, found)
		}
	}
	// The rest of the catalog, which could satisfy a dependency, is not at hand.
	t.result.Findings = slices.DeleteFunc(t.result.Findings, func(found finding.Finding) bool { return found.Rule == "catalog/dependency" })
	return nil
}
