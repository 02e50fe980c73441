package bundle

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/operator-framework/api/pkg/encoding"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/size",
		Impact:  finding.Install,
		Summary: "The manifests are over 1 MiB once compressed, or close to it.",
		Why:     "OLM v0 unpacks a bundle into one ConfigMap, with each file gzipped and base64-encoded, and fails if they do not fit. Above 85% this is a warning.",
		Remedy:  "Shorten the largest files. Dropping descriptions from CRDs (controller-gen's crd:maxDescLen=0) usually halves them.",
		OLM:     olm.V0,
		Check:   rule.OnLayout(checkSize),
	})
}

const (
	sizeLimit   = 1 << 20
	sizeWarning = sizeLimit * 85 / 100
)

type sizedFile struct {
	*manifest.File
	size int
}

func checkSize(p *rule.Pass, b *bundle.Bundle) {
	files := make([]sizedFile, len(b.Manifests))
	total := 0
	for i, file := range b.Manifests {
		files[i] = sizedFile{file, encodedSize(len(file.Data) + len(file.Data)/1000)}
		total += files[i].size
	}
	largestFirst := func(a, b sizedFile) int { return cmp.Compare(b.size, a.size) }
	slices.SortStableFunc(files, largestFirst)
	// Each measure is slower and tighter than the last, and most bundles are proved to fit before gzip.
	for _, measure := range []func(*manifest.File) int{quickSize, exactSize} {
		for i := range files {
			if total <= sizeWarning {
				return
			}
			size := measure(files[i].File)
			total, files[i].size = total-files[i].size+size, size
		}
	}
	if total <= sizeWarning {
		return
	}
	slices.SortStableFunc(files, largestFirst)
	var largest []string
	for _, file := range files[:min(len(files), 3)] {
		largest = append(largest, fmt.Sprintf("%s (%d KiB)", path.Base(file.Name), file.size>>10))
	}
	found := p.Reportf(files[0].At(), "the manifests take %d KiB when compressed, %d%% of the %d KiB that OLM v0 can unpack; the largest: %s",
		total>>10, total*100/sizeLimit, sizeLimit>>10, words.List(largest))
	if total <= sizeLimit {
		found.As(finding.Advice).ShownBySDK = true
	}
}

func encodedSize(compressed int) int {
	const gzipFraming = 32
	return base64.StdEncoding.EncodedLen(compressed + gzipFraming)
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

var quickCompressors = sync.Pool{New: func() any {
	// The level is valid, which is all that can go wrong.
	writer, _ := flate.NewWriter(nil, flate.BestSpeed)
	return writer
}}

// quickSize is what the fastest level of deflate achieves, which gzip's default level does not exceed.
func quickSize(file *manifest.File) int {
	return measureOnce(file, "quick", func() int {
		var size byteCounter
		writer := quickCompressors.Get().(*flate.Writer)
		defer quickCompressors.Put(writer)
		writer.Reset(&size)
		// A byteCounter never fails.
		_, _ = writer.Write(file.Data)
		_ = writer.Close()
		return encodedSize(int(size))
	})
}

func exactSize(file *manifest.File) int {
	return measureOnce(file, "exact", func() int {
		// It writes to memory, which never fails.
		encoded, _ := encoding.GzipBase64Encode(file.Data)
		return len(encoded)
	})
}

type sizeKey struct{ method string }

// measureOnce shares a measurement among the bundles of a catalog that hold the same file.
func measureOnce(file *manifest.File, method string, measure func() int) int {
	if objects := file.Objects(); len(objects) > 0 {
		return manifest.Derive(objects[0].Resource, sizeKey{method}, measure)
	}
	return measure()
}
