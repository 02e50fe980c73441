package audit

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// checkGraph runs the package's own rules, and hands each finding to the bundle that it is in.
func (a *packageAudit) checkGraph(lookUp rule.LookUp) {
	if a.run.ctx.Err() != nil {
		return
	}
	files := map[string]*manifest.File{}
	blobs := map[*catalog.Blob]*manifest.Document{}
	byFolder, byBlob := map[string]*item{}, map[finding.Location]*item{}
	for _, it := range a.items {
		if it.Blob != nil {
			byBlob[documentOf(it.Blob.At)] = it
		} else {
			byFolder[it.Folder] = it
		}
	}
	for _, scope := range []rule.Scope{rule.PackageScope, rule.CatalogScope} {
		result := a.run.Engine.CheckPackage(scope, a.pkg, lookUp)
		a.own.Skipped, a.own.Failures = append(a.own.Skipped, result.Skipped...), append(a.own.Failures, result.Failures...)
		for _, found := range result.Findings {
			owner := cmp.Or(byFolder[path.Dir(path.Dir(found.File))], byBlob[documentOf(found.Location)])
			checked := owner != nil && owner.result != nil && owner.onlyFrom == nil
			// A fault in the graph concerns the whole package; an unmet dependency, or a review's objection, only its own bundle.
			if !checked && (scope == rule.CatalogScope || owner != nil && path.Dir(found.Rule) == "publish") {
				continue
			}
			stableField := a.locate(&found.Location, files, blobs)
			for i := range found.Related {
				found.Related[i].Path = a.run.root
				a.locate(&found.Related[i].Location, files, blobs)
			}
			holder := &a.own
			if checked && owner.Blob == nil {
				holder, found.File = owner.result, strings.TrimPrefix(found.File, owner.Folder+"/")
			}
			identity := finding.Result{Package: a.pkg.Name}
			if owner != nil {
				identity.Version = owner.Version
			}
			engine.Identify(&identity, &found, stableField)
			holder.Findings = append(holder.Findings, found)
		}
	}
}

func documentOf(at finding.Location) finding.Location {
	return finding.Location{File: at.File, Document: at.Document}
}

// locate fills in a location in the catalog. files and blobs hold what has been parsed for that so far.
func (a *packageAudit) locate(at *finding.Location, files map[string]*manifest.File, blobs map[*catalog.Blob]*manifest.Document) (stableField string) {
	const mostHeld = 16
	if len(files)+len(blobs) > mostHeld {
		clear(files)
		clear(blobs)
	}
	if a.pkg.Listing == nil {
		if files[at.File] == nil {
			files[at.File] = catalog.ReadFile(a.run.files.FS(), at.File)
		}
		if file := files[at.File]; file != nil {
			return file.Locate(at)
		}
		return string(at.Field)
	}
	for _, blob := range a.pkg.Listing.Blobs {
		if blob.At.Document != at.Document || blob.At.File != at.File {
			continue
		}
		if blobs[blob] == nil {
			// Without the blob, the location keeps its file and field.
			blobs[blob], _ = blob.Open()
		}
		if document := blobs[blob]; document != nil {
			stableField = document.Locate(at)
			// A line of JSON may run on into an inline Secret.
			if len(at.Excerpt) > 0 && bytes.Contains(document.Source, []byte(property.TypeBundleObject)) && document.IsJSON() {
				at.Excerpt = ""
			}
		}
	}
	return stableField
}

// finish returns the package's results: one for each checked bundle, and its own if that says anything.
func (a *packageAudit) finish() []finding.Result {
	var results []finding.Result
	for _, it := range a.items {
		if it.result != nil {
			it.result.Tidy()
			results = append(results, *it.result)
		}
	}
	own := &a.own
	own.Kind, own.Name, own.Package, own.Path = finding.KindPackage, a.pkg.Name, a.pkg.Name, a.run.argument
	if a.run.root != a.run.argument {
		own.Root = a.run.root
	}
	own.Tidy()
	switch {
	case len(own.Findings)+len(own.Failures) > 0 || len(own.Skipped) > 0 && len(results) == 0:
		results = append(results, *own)
	case len(own.Skipped) > 0:
		newest := &results[len(results)-1]
		newest.Skipped = append(newest.Skipped, own.Skipped...)
		newest.Tidy()
	}
	return results
}
