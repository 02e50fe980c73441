package main

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// feature is one way to run bundlevet, and the plain run that it is compared with.
type feature struct {
	name       string
	run, plain process
}

// features times each interface and option on a median bundle and a large one, and on their packages.
func (b *bench) features() {
	if len(b.medium) == 0 || len(b.large) == 0 {
		return
	}
	registry := httptest.NewServer(fixture.Registry())
	defer registry.Close()
	heading("Interfaces and features", "Run", "Median input", "Of the plain run", "Large input", "Of the plain run")
	var columns [][]feature
	for _, bundle := range []string{b.medium[0], b.large[0]} {
		columns = append(columns, append(b.checks(bundle, registry.Listener.Addr().String()), b.audits(bundle, registry.Listener.Addr().String())...))
	}
	for i, each := range columns[0] {
		cells := []string{each.name}
		for _, column := range columns {
			taken := sideBySide(column[i].run, column[i].plain)
			cells = append(cells, taken[0].String(), ratio(taken[0], taken[1]))
		}
		row(cells...)
	}
}

func (b *bench) checks(bundle, registry string) []feature {
	plain, stream := vet("check", bundle), vet("check", "-")
	var documents []byte
	for _, name := range manifestsOf(bundle) {
		documents = slices.Concat(documents, get(os.ReadFile(name)), []byte("\n---\n"))
	}
	stream.stdin = filepath.Join(b.folder(), "stream.yaml")
	must(os.WriteFile(stream.stdin, documents, 0o644))
	baseline := filepath.Join(b.folder(), "baseline.json")
	vet("check", bundle, "--baseline", baseline, "--update-baseline").once()
	features := []feature{
		{"plugin", vet(bundle), plain},
		{"`check`, cached", plain.cached(b.folder()), plain},
		{"Go API", self("api", bundle), plain},
		{"`check -`", stream, plain},
		{"`check IMAGE`", vet("check", push(registry, bundle)), plain},
		{"`fix --dry-run`", vet("fix", "--dry-run", bundle), plain},
		{"`--previous`", vet("check", bundle, "--previous", siblings(bundle)[0]), plain},
		{"`--baseline`", vet("check", bundle, "--baseline", baseline), plain},
		{"`--external`, itself", vet("check", bundle, "--external", *ours), plain},
	}
	options := []string{"--olm v1", "--policy examples/policies/registries.yaml", "--policy examples/policies/no-secrets.cue"}
	for _, profile := range rule.Profiles {
		options = append(options, "--profile "+string(profile))
	}
	for _, format := range otherFormats() {
		options = append(options, "--format "+format)
	}
	for _, option := range options {
		features = append(features, feature{"`" + option + "`", vet(append([]string{"check", bundle}, strings.Fields(option)...)...), plain})
	}
	return features
}

// siblings returns a few bundles of the same package.
func siblings(bundle string) []string {
	const most = 10
	var folders []string
	for _, manifests := range get(filepath.Glob(filepath.Join(filepath.Dir(bundle), "*", "manifests"))) {
		folders = append(folders, filepath.Dir(manifests))
	}
	return folders[max(len(folders)-most, 0):]
}

func push(registry, bundle string) string {
	return get(fixture.Push(registry+"/bundle:latest", get(fixture.BundleImage(bundle))))
}

// audits lays out up to ten versions of a package in each form of catalog.
func (b *bench) audits(bundle, registry string) []feature {
	tree, embedded, listed := b.folder(), b.folder(), b.folder()
	for _, folder := range siblings(bundle) {
		must(os.CopyFS(filepath.Join(tree, "package", filepath.Base(folder)), os.DirFS(folder)))
	}
	for _, arguments := range []string{"init", "add .", "-c user.name=bench -c user.email=bench@example.com commit -m all"} {
		process{args: append([]string{"git", "-C", tree}, strings.Fields(arguments)...)}.once()
	}
	must(fixture.Change(filepath.Join(tree, "package", filepath.Base(siblings(bundle)[0])), "fill manifests/filler.yaml 1"))
	must(fixture.WriteCatalog(filepath.Join(embedded, "configs", "catalog.json"), siblings(bundle), nil))
	must(fixture.WriteCatalog(filepath.Join(listed, "configs", "catalog.json"), siblings(bundle), func(folder string) (string, error) { return push(registry, folder), nil }))
	index := get(fixture.Push(registry+"/index:latest", get(fixture.IndexImage(listed))))
	plain := vet("audit", tree)
	features := []feature{{"`audit --changed-since`", vet("audit", tree, "--changed-since", "HEAD"), plain}}
	for _, form := range [][2]string{{"a tree", tree}, {"a file-based catalog", embedded}, {"an index image", index}} {
		warm := vet("audit", form[1]).cached(b.folder())
		warm.once()
		features = append(features, feature{"`audit` of " + form[0] + ", cold", vet("audit", form[1]), plain}, feature{"`audit` of " + form[0] + ", warm", warm, plain})
	}
	return features
}
