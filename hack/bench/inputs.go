package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/catalog"
)

// bench holds the inputs that the tables share.
type bench struct {
	scratch, corpus string
	// all, medium and large are bundles' folders. The last two have at most one of each package.
	all, medium, large []string
}

func (b *bench) folder() string { return get(os.MkdirTemp(b.scratch, "")) }

func (b *bench) pickInputs() {
	const mediumBytes, largeBytes = 100_000, 1_500_000
	if b.corpus = *corpus; b.corpus == "" {
		b.corpus = b.folder()
		for i, fields := range []int{10, 400, 400, 400, 7000} {
			b.generate(filepath.Join(b.corpus, fmt.Sprint("package-", i)), shape{fields: fields, versions: 12, salt: i})
		}
	}
	for _, folder := range get(catalog.FindBundles(os.DirFS(b.corpus), runtime.NumCPU())) {
		b.all = append(b.all, filepath.Join(b.corpus, folder))
	}
	shuffled, taken := slices.Clone(b.all), map[string]bool{}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for _, folder := range shuffled {
		size := int64(0)
		for _, name := range manifestsOf(folder) {
			size += get(os.Stat(name)).Size()
		}
		switch owner := filepath.Dir(folder); {
		case taken[owner]:
		case size > largeBytes && len(b.large) < *samples:
			b.large, taken[owner] = append(b.large, folder), true
		case size > mediumBytes*8/10 && size < mediumBytes*12/10 && len(b.medium) < *samples:
			b.medium, taken[owner] = append(b.medium, folder), true
		}
	}
}

func manifestsOf(bundle string) []string {
	return get(filepath.Glob(filepath.Join(bundle, "manifests", "*")))
}

// shape sizes a generated package.
type shape struct{ files, fields, deployments, faults, versions, salt int }

// generate writes a package, in which no two sets of fields are equal and each version changes one.
func (b *bench) generate(folder string, s shape) []string {
	must(fixture.WriteTree(folder, max(s.versions, 1)))
	bundles := fixture.Versions(folder, max(s.versions, 1))
	for version, bundle := range bundles {
		insert := func(file, anchor string, count int, text func(int) string) {
			var added strings.Builder
			for i := range count {
				added.WriteString(text(i))
			}
			must(fixture.Change(bundle, fmt.Sprintf("replace %s %q %q", file, anchor, anchor+added.String())))
		}
		insert("crd", "maxReplicas\n            properties:\n", s.fields, func(i int) string {
			return fmt.Sprintf("              group%d:\n                description: Group %[1]d holds the settings of one part of a widget.\n                type: object\n"+
				"                properties:\n                  field%[1]dx%d:\n                    type: string\n                    maxLength: %d\n", i, s.salt, 64+version*(1-min(i, 1)))
		})
		insert("csv", "      deployments:\n", s.deployments, func(i int) string {
			return fmt.Sprintf("      - name: extra-%d\n        spec:\n          selector: {matchLabels: {app: extra-%[1]d}}\n          template:\n"+
				"            metadata: {labels: {app: extra-%[1]d}}\n            spec: {containers: [{name: main, image: registry.example.com/extra:1}]}\n", i)
		})
		insert("csv", "                env:\n", s.faults, func(i int) string {
			return fmt.Sprintf("                - name: FAULT_%d\n                  value: %[1]d\n", i)
		})
		for i := range s.files {
			must(fixture.Change(bundle, fmt.Sprintf("write manifests/extra-%d.yaml {apiVersion: v1, kind: ConfigMap, metadata: {name: extra-%[1]d}, data: {key: value}}", i)))
		}
	}
	return bundles
}
