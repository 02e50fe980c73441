// Bench times bundlevet beside operator-sdk, as whole processes, and prints Markdown tables.
// docs/benchmarks.md has the method.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/heap"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

var (
	ours    = flag.String("bundlevet", "bin/bundlevet", "the binary to time")
	sdk     = flag.String("sdk", "operator-sdk", "the operator-sdk to compare with")
	corpus  = flag.String("corpus", "", "a tree of bundles; by default, a generated one")
	only    = flag.String("only", "bundles,catalog,scaling,features", "the tables to print")
	runs    = flag.Int("runs", 7, "how many runs each median is taken from")
	samples = flag.Int("samples", 12, "how many median and how many large bundles to time")
	seed    = flag.Uint64("seed", 1, "picks the bundles")
	sdkEach = flag.Int("sdk-every", 1, "run operator-sdk on every Nth bundle of the catalog, and scale its time")
	as      = flag.String("as", "", "act as the process that is timed: floor or api")
)

func main() {
	flag.Parse()
	if *as != "" {
		must(map[string]func(string) error{"floor": parseOnce, "api": callAPI}[*as](flag.Arg(0)))
		return
	}
	scratch, err := os.MkdirTemp("", "bundlevet-bench")
	must(err)
	// A panic, unlike an exit, still removes the folder.
	defer func() { must(os.RemoveAll(scratch)) }()
	b := &bench{scratch: scratch}
	b.pickInputs()
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	tables := map[string]func(){"bundles": b.bundles, "catalog": b.catalog, "features": b.features, "scaling": b.scaling}
	for name := range strings.SplitSeq(*only, ",") {
		if tables[name] == nil {
			must(fmt.Errorf("there is no table %q", name))
		}
		tables[name]()
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func get[T any](value T, err error) T {
	must(err)
	return value
}

// parseOnce is the floor: start with the same libraries linked, and convert each distinct file whole.
func parseOnce(root string) error {
	var (
		names []string
		seen  sync.Map
	)
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(name) == ".yaml" {
			names = append(names, name)
		}
		return err
	})
	heap.Allow(heap.ForCatalog)
	parallel.For(runtime.NumCPU(), len(names), func(i int) {
		data := get(os.ReadFile(names[i]))
		if _, repeated := seen.LoadOrStore(sha256.Sum256(data), true); !repeated {
			// A file that does not parse has still taken its time.
			_, _ = yaml.YAMLToJSON(data)
		}
	})
	return err
}

// callAPI is a library user's program, with Go's default collector.
func callAPI(folder string) error {
	_, err := bundlevet.New(bundlevet.Options{}).Validate(context.Background(), os.DirFS(folder))
	return err
}
