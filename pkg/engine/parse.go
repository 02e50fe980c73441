package engine

import (
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Parse parses an input that is about to be checked. With several jobs, each CRD is validated as soon
// as it is parsed, so that the slowest step of a large bundle is spread over them.
func Parse(contents *bundle.Contents, pool *manifest.Pool, jobs int) *bundle.Bundle {
	options := bundle.ParseOptions{Jobs: jobs, Pool: pool}
	if jobs > 1 {
		options.Each = func(file *manifest.File) {
			objects := file.Objects()
			parallel.For(jobs, len(objects), func(i int) {
				// A panic is remembered, and is raised again in the rule that asks for the result.
				_ = parallel.Guard(func() { prepare(objects[i], contents.Form) })
			})
		}
	}
	return contents.Parse(options)
}

func prepare(object *manifest.Object, form bundle.Form) {
	switch object.Kind {
	case crd.Kind:
		crd.Read(object, form.Keys()).Errors(crd.Header)
	case bundle.CSVKind:
		bundle.ReadCSV(object)
		// Nearly every CSV has a finding, whose line will be needed.
		object.Document.Prepare()
	}
}
