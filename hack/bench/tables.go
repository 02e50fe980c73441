package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/report"
)

// bundles times the plugin and `check` on single bundles.
func (b *bench) bundles() {
	heading("One bundle", "Bundles", "operator-sdk", "Plugin", "`check`", "Floor", "Ratio: median", "Ratio: worst", "Peak")
	for i, folders := range [][]string{b.medium, b.large} {
		if len(folders) == 0 {
			continue
		}
		var (
			columns [4][]sample
			ratios  []float64
		)
		for _, folder := range folders {
			taken := sideBySide(peer(folder), vet(folder), vet("check", folder), self("floor", folder))
			for j := range columns {
				columns[j] = append(columns[j], taken[j])
			}
			ratios = append(ratios, float64(taken[0].wall)/float64(max(taken[1].wall, taken[2].wall)))
		}
		slices.Sort(ratios)
		row(fmt.Sprint(len(folders), []string{" of about 100 KB", " over 1.5 MB"}[i]), median(columns[0]).String(), median(columns[1]).String(), median(columns[2]).String(),
			median(columns[3]).String(), fmt.Sprintf("%.1fx", ratios[len(ratios)/2]), fmt.Sprintf("%.1fx", ratios[0]), mebibytes(median(slices.Concat(columns[1], columns[2]))))
	}
}

// catalog times an audit of the whole corpus against operator-sdk on every core.
func (b *bench) catalog() {
	count, start := (len(b.all)+*sdkEach-1) / *sdkEach, time.Now()
	parallel.For(runtime.NumCPU(), count, func(i int) { peer(b.all[i**sdkEach]).once() })
	theirs := sample{wall: time.Since(start) * time.Duration(len(b.all)) / time.Duration(count)}
	heading(fmt.Sprintf("A catalog of %d bundles", len(b.all)), "Run", "Time", "Ratio", "Peak")
	row(fmt.Sprintf("operator-sdk, on %d of them", count), theirs.String(), "", "")
	show := func(name string, p process) {
		taken := p.once()
		row(name, taken.String(), ratio(theirs, taken), mebibytes(taken))
	}
	cache := b.folder()
	show("floor", self("floor", b.corpus))
	show("`audit`, cold", vet("audit", b.corpus).cached(cache))
	show("`audit`, warm", vet("audit", b.corpus).cached(cache))
	for _, format := range otherFormats() {
		show("`audit --format "+format+"`, warm", vet("audit", b.corpus, "--format", format).cached(cache))
	}
}

// scaling grows one dimension of a generated input at a time.
func (b *bench) scaling() {
	heading("Growth", "Dimension", "Usual", "10x", "100x")
	for _, dimension := range []struct {
		name  string
		usual int
		shape func(int) shape
	}{
		{"files", 10, func(n int) shape { return shape{files: n} }},
		{"CRD fields", 300, func(n int) shape { return shape{fields: n} }},
		{"deployments", 2, func(n int) shape { return shape{deployments: n} }},
		{"findings", 20, func(n int) shape { return shape{faults: n} }},
		{"versions", 10, func(n int) shape { return shape{versions: n} }},
	} {
		cells := []string{fmt.Sprint(dimension.usual, " ", dimension.name)}
		for _, times := range []int{1, 10, 100} {
			folder := filepath.Join(b.folder(), "widget-operator")
			command := vet("check", b.generate(folder, dimension.shape(dimension.usual*times))[0])
			if dimension.name == "versions" {
				command = vet("audit", folder)
			}
			taken := sideBySide(command)[0]
			cells = append(cells, taken.String()+", "+mebibytes(taken))
		}
		row(cells...)
	}
}

func otherFormats() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(report.Formats)), func(name string) bool { return name == "text" })
}
