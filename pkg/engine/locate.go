package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// locate gives each finding its line, excerpt and fingerprint. Only a document with a finding is parsed again.
func locate(result *finding.Result, b *bundle.Bundle, upgrade *rule.Upgrade, jobs int) {
	byDocument := map[spot][]*finding.Finding{}
	for i := range result.Findings {
		found := &result.Findings[i]
		byDocument[spotOf(found, "")] = append(byDocument[spotOf(found, "")], found)
	}
	groups := slices.Collect(maps.Values(byDocument))
	parallel.For(jobs, len(groups), func(i int) {
		for _, found := range groups[i] {
			Identify(result, found, Locate(b, &found.Location))
			for j := range found.Related {
				locateRelated(&found.Related[j], found.From, b, upgrade)
			}
		}
		// A stream may have more documents with findings than there is room for their second parses.
		if file, index := b.File(groups[i][0].File), groups[i][0].Document; b.Form == bundle.Plain && file != nil && index < len(file.Documents) {
			file.Documents[index].Release()
		}
	})
}

// Locate fills in a location in a bundle, and returns its field with list items named.
func Locate(b *bundle.Bundle, at *finding.Location) (stableField string) {
	if file := b.File(at.File); file != nil {
		return file.Locate(at)
	}
	// The path was not read. It has a first line all the same, unless it does not exist.
	if slices.ContainsFunc(b.Unread, func(unread bundle.Unread) bool { return unread.Name == at.File && unread.Obstacle != bundle.Missing }) {
		at.Line, at.Column = 1, 1
	}
	return string(at.Field)
}

// Release frees what locating has parsed of a bundle's files, which a pool would otherwise keep.
func Release(b *bundle.Bundle) {
	for _, file := range slices.Concat(b.Manifests, b.MetadataFiles) {
		for _, document := range file.Documents {
			document.Release()
		}
	}
}

func locateRelated(related *finding.Related, sources []string, b *bundle.Bundle, upgrade *rule.Upgrade) {
	if related.Path == "" {
		Locate(b, &related.Location)
		return
	}
	for _, from := range upgrade.From {
		if from.Name == sources[0] {
			from.Locate(&related.Location)
			return
		}
	}
}

// Identify sets a finding's fingerprint, from what stays the same when lines move or the version is bumped.
func Identify(result *finding.Result, found *finding.Finding, stableField string) {
	holder := found.Object
	switch {
	case holder == "":
		holder = found.File
	case strings.HasPrefix(holder, bundle.CSVKind+"/"):
		holder = bundle.CSVKind
	case result.Kind == finding.KindManifests:
		holder = found.Namespace + "/" + holder
	}
	place := holder + "\x00" + stableField
	if result.Version != "" {
		place = strings.ReplaceAll(place, result.Version, "")
	}
	sum := sha256.Sum256([]byte(strings.Join([]string{result.Package, found.Rule, string(found.Impact), place}, "\x00")))
	found.Fingerprint = hex.EncodeToString(sum[:10])
}
